tic_add_kernels(sequences SOURCE sequences.tk TARGETS all)
add_executable(tic_algorithms_test algorithms_test.cpp)
target_include_directories(tic_algorithms_test PRIVATE ../runtime)
target_link_libraries(tic_algorithms_test PRIVATE tic_runtime_test_support sequences)
get_target_property(bundle sequences TIC_BUNDLE)
target_compile_definitions(tic_algorithms_test PRIVATE TIC_SEQUENCES_BUNDLE="${bundle}")
foreach(target cpu vulkan opengl cuda)
  add_test(NAME algorithms/${target} COMMAND tic_algorithms_test)
  set_tests_properties(algorithms/${target} PROPERTIES FAIL_REGULAR_EXPRESSION "misuse found"
    ENVIRONMENT "TIC_TEST_TARGET=${target};LD_LIBRARY_PATH=${TIC_CUDA_DOUBLE_DIR}")
endforeach()
# libstdc++ 12's own stable_sort calls a function that it deprecates.
target_compile_options(tic_algorithms_test PRIVATE -Wno-deprecated-declarations)
