set(headers ${PROJECT_SOURCE_DIR}/compiler/include)

add_executable(tic_math_test vec_test.cpp mat_test.cpp functions_test.cpp elementary_test.cpp decompositions_test.cpp
                             exact_test.cpp scale_test.cpp geometry_test.cpp noise_test.cpp)
target_precompile_headers(tic_math_test PRIVATE <catch2/catch.hpp>)
# Apart, because the macro changes the bodies of the header's templates.
add_executable(tic_fast_math_test fast_math_test.cpp)
target_compile_definitions(tic_fast_math_test PRIVATE __TIC_FAST_MATH__)
foreach(suite math fast_math)
  target_include_directories(tic_${suite}_test PRIVATE ${headers})
  target_link_libraries(tic_${suite}_test PRIVATE tic_test_main)
  add_test(NAME ${suite} COMMAND tic_${suite}_test)
endforeach()

# An engine's settings, with this build's compiler and with GCC.
set(engine_flags -std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Wshadow -Werror -fsyntax-only
                 -I${headers} ${CMAKE_CURRENT_SOURCE_DIR}/engine_use.cpp ${CMAKE_CURRENT_SOURCE_DIR}/engine_libraries.cpp)
add_test(NAME math_in_an_engine COMMAND ${CMAKE_CXX_COMPILER} ${engine_flags})
find_program(TIC_GXX g++)
if(TIC_GXX)
  add_test(NAME math_in_an_engine_gcc COMMAND ${TIC_GXX} ${engine_flags})
endif()
# And one that builds everything with -ffast-math.
foreach(compiler IN ITEMS ${CMAKE_CXX_COMPILER} ${TIC_GXX})
  if(compiler)
    cmake_path(GET compiler FILENAME name)
    add_test(NAME math_in_a_fast_engine/${name} COMMAND sh -c
             "$0 -std=c++17 -O2 -ffast-math -I$1 $2 -o fast_engine_${name} && ./fast_engine_${name}"
             ${compiler} ${headers} ${CMAKE_CURRENT_SOURCE_DIR}/fast_engine_use.cpp)
  endif()
endforeach()
# These are not in the default build, but have compile commands for the linter.
add_library(tic_math_engine_use OBJECT EXCLUDE_FROM_ALL engine_use.cpp engine_libraries.cpp fast_engine_use.cpp)
target_include_directories(tic_math_engine_use PRIVATE ${headers})
add_executable(tic_decomposition_accuracy EXCLUDE_FROM_ALL measure_decompositions.cpp)
target_include_directories(tic_decomposition_accuracy PRIVATE ${headers})

if(NOT TIC_BUILD_COMPILER)
  return()
endif()
tic_add_kernels(elementary SOURCE elementary.tk TARGETS all)
get_target_property(bundle elementary TIC_BUNDLE)
add_executable(tic_math_accuracy measure_accuracy.cpp)
add_dependencies(tic_math_accuracy elementary)
target_include_directories(tic_math_accuracy PRIVATE ${headers})
target_link_libraries(tic_math_accuracy PRIVATE tic::runtime)
target_compile_definitions(tic_math_accuracy PRIVATE
  TIC_ELEMENTARY_BUNDLE="${bundle}" TIC_MATH_PAGE="${PROJECT_SOURCE_DIR}/docs/math.md")
foreach(device host sse4.2 avx2 avx512 vulkan opengl cuda)
  add_test(NAME accuracy/${device} COMMAND tic_math_accuracy 2000 ${device})
  set_tests_properties(accuracy/${device} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT LD_LIBRARY_PATH=${TIC_CUDA_DOUBLE_DIR})
endforeach()
