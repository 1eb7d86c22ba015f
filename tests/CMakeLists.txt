find_package(Catch2 2.13 REQUIRED)
add_library(tic_test_main STATIC main.cpp)
target_link_libraries(tic_test_main PUBLIC Catch2::Catch2)
# Optimising test code costs more build time than it saves in run time.
target_compile_options(tic_test_main PUBLIC -O0)

# The tests have no GPU. With this folder on LD_LIBRARY_PATH, the runtime opens a double of the CUDA driver.
set(TIC_CUDA_DOUBLE_DIR ${CMAKE_CURRENT_BINARY_DIR}/cuda_double)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
# A version manager's wrapper script takes longer to start than most tests take to run.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable, end='')"
  OUTPUT_VARIABLE python COMMAND_ERROR_IS_FATAL ANY)
# Runs Python in the suite's folder, with the harness of tests/compiler to import.
function(add_python_test name)
  add_test(NAME ${name} COMMAND ${python} -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
    ENVIRONMENT "TIC_BIN=$<TARGET_FILE_DIR:tic>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/compiler;TIC_CACHE_DIR=")
endfunction()

# Under a sanitizer, ctest lists these tests as disabled.
function(exclude_from_sanitizers reason)
  if(TIC_SANITIZER)
    list(JOIN ARGN ", " names)
    message(NOTICE "Not under a sanitizer: ${names} (${reason})")
    set_tests_properties(${ARGN} PROPERTIES DISABLED ON)
  endif()
endfunction()

# For a test that replaces operator new with malloc, and leaves operator delete to the address sanitizer.
function(allow_own_operator_new)
  set_tests_properties(${ARGN} PROPERTIES
    ENVIRONMENT_MODIFICATION ASAN_OPTIONS=path_list_append:alloc_dealloc_mismatch=0)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt$" "")
if(TIC_HOST_COMPILER AND TIC_SANITIZER STREQUAL "thread")
  add_executable(tic IMPORTED)
  set_target_properties(tic PROPERTIES IMPORTED_LOCATION ${TIC_HOST_COMPILER})
  set(suites cuda_double opengl runtime)
elseif(NOT TIC_BUILD_COMPILER)
  set(suites math)
endif()
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
