cmake_minimum_required(VERSION 3.25)
project(glm_engine LANGUAGES CXX)

if(NOT TARGET tic::runtime)
  find_package(tic REQUIRED)
endif()

tic_add_kernels(physics SOURCE physics.tk TARGETS cpu EMBED)
add_executable(bounce main.cpp)
target_link_libraries(bounce PRIVATE physics)
