cmake_minimum_required(VERSION 3.25)
project(debugging LANGUAGES CXX)
find_package(tic REQUIRED)

add_executable(drift main.cpp)
target_link_libraries(drift PRIVATE tic::native)
