cmake_minimum_required(VERSION 3.25)
project(sdl3_tests LANGUAGES C)

find_package(tic REQUIRED)
add_subdirectory(../../../examples/sdl3_game game)
add_executable(run_suite run_suite.c)
target_link_libraries(run_suite PRIVATE sdl3_device)
