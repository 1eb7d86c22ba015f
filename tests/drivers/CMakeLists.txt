# For scripts/test-drivers, which CI does not run.
add_executable(tic-compile-shaders compile_shaders.cpp)
target_link_libraries(tic-compile-shaders PRIVATE tic::runtime)

add_python_test(drivers/verdicts -m unittest test_verdicts)
