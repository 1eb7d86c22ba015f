cmake_minimum_required(VERSION 3.25)
project(rain LANGUAGES C)

if(NOT TARGET tic::runtime)
  find_package(tic REQUIRED)
endif()
find_package(SDL3 3.4 REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

add_library(sdl3_device STATIC sdl3_device.c)
target_include_directories(sdl3_device PUBLIC .)
target_link_libraries(sdl3_device PUBLIC SDL3::SDL3 tic::runtime)

tic_add_kernels(rain SOURCE rain.tk TARGETS vulkan EMBED OPTIONS --bindings sdl3)
foreach(stage vert frag)
  add_custom_command(OUTPUT drop_${stage}.h
    COMMAND ${GLSLANG} --quiet -V --vn drop_${stage} -o drop_${stage}.h ${CMAKE_CURRENT_SOURCE_DIR}/drop.${stage}
    DEPENDS drop.${stage} VERBATIM)
endforeach()

add_executable(game main.c drop_vert.h drop_frag.h)
target_include_directories(game PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(game PRIVATE rain sdl3_device)
