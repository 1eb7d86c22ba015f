add_python_test(ports/standard -m unittest test_standard)
add_python_test(ports/c -m unittest test_portable_c)
exclude_from_sanitizers("it loads code that has no sanitizer" ports/c)

# The tests and scripts/test-ports build these. The copies give the linter their commands.
add_library(tic_port_programs OBJECT alternatives.cpp ${PROJECT_SOURCE_DIR}/examples/c_without_runtime/main.c)
target_compile_definitions(tic_port_programs PRIVATE KERNEL=kernel SIZES=8 RESULT=0 FAULT=4)
target_link_libraries(tic_port_programs PRIVATE tic::runtime)
