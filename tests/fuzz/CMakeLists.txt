set(data ${PROJECT_SOURCE_DIR}/testdata)
tic_add_kernels(fuzz_sample SOURCE ${data}/compatibility/0.2/sample.tk TARGETS cpu vulkan cuda)
tic_add_kernels(fuzz_values SOURCE ${data}/cli/values.tk TARGETS cpu)
tic_add_kernels(fuzz_textures SOURCE ${data}/cli/textures.tk TARGETS cpu)

find_package(ZLIB REQUIRED)
add_library(tic_fuzz_targets STATIC array_files.cpp call.cpp ir_text.cpp manifest.cpp state.cpp target.cpp)
target_compile_definitions(tic_fuzz_targets PRIVATE
  TIC_FUZZ_BUNDLES="${CMAKE_CURRENT_BINARY_DIR}" TIC_FUZZ_PASS_TESTS="${data}/passes"
  TIC_FUZZ_FORMAT_1="${data}/compatibility/0.1/bundle/manifest.json")
target_link_libraries(tic_fuzz_targets PRIVATE tic_cli tic_ir ZLIB::ZLIB)

add_executable(tic_fuzz_seeds seeds.cpp)
target_link_libraries(tic_fuzz_seeds PRIVATE tic_fuzz_targets)
add_dependencies(tic_fuzz_seeds fuzz_sample fuzz_values fuzz_textures)
foreach(target manifest state ir call npy png)
  add_test(NAME fuzz/${target}_seeds COMMAND tic_fuzz_seeds ${target})
endforeach()

# Compiled in every build, for the linter.
add_library(tic_fuzz_main OBJECT main.cpp)
if(TIC_SANITIZER STREQUAL "address")
  add_executable(tic_fuzz)
  target_link_libraries(tic_fuzz PRIVATE tic_fuzz_main tic_fuzz_targets)
  target_link_options(tic_fuzz PRIVATE -fsanitize=fuzzer)

  # Only the parsers report their coverage, which slows code down.
  set(root ${PROJECT_SOURCE_DIR})
  file(GLOB parsers ${root}/ir/text/parser.cpp ${root}/ir/verifier.cpp ${root}/ir/type.cpp ${root}/cli/data/*.cpp
    ${root}/runtime_lib/bundle/*.cpp ${root}/runtime_lib/instance/cells/*.cpp)
  list(REMOVE_ITEM parsers ${root}/runtime_lib/bundle/json.cpp)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY tic_ir tic_cli tic_runtime_objects
    APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  set_property(SOURCE ${parsers} TARGET_DIRECTORY tic_ir PROPERTY SKIP_PRECOMPILE_HEADERS ON)
endif()
