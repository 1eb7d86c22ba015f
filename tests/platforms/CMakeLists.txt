# scripts/test-platforms builds this for the other platforms. This copy gives the linter its command.
add_library(tic_platform_runner OBJECT hash_mpm.c run_tests.c)
target_link_libraries(tic_platform_runner PRIVATE tic::runtime)
