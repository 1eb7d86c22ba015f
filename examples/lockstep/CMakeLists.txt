cmake_minimum_required(VERSION 3.25)
project(lockstep LANGUAGES CXX)

if(NOT TARGET tic::runtime)
  find_package(tic REQUIRED)
endif()

tic_add_kernels(arena SOURCE arena.tk TARGETS cpu vulkan OPTIONS --exact EMBED)
add_executable(lockstep main.cpp)
target_link_libraries(lockstep PRIVATE arena)
