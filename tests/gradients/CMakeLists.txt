# What needs a host. The files directly in testdata/gradients are language tests, in tests/compiler.
foreach(suite arrays large_arrays settings storage companions check_gradient)
  add_python_test(gradients/${suite} -m unittest test_${suite})
endforeach()

tic_add_kernels(fit SOURCE ${PROJECT_SOURCE_DIR}/testdata/gradients/host/fit.tk TARGETS cpu EMBED)
add_executable(tic_gradient_header_test header_test.cpp)
target_link_libraries(tic_gradient_header_test PRIVATE fit tic_test_main)
set_target_properties(tic_gradient_header_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME gradients/header COMMAND tic_gradient_header_test)
