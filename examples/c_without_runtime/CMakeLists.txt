# A program that has only a bundle's C. The numbers that it needs are read from the manifest when it is configured.
cmake_minimum_required(VERSION 3.25)
project(tally LANGUAGES C)

find_package(tic REQUIRED)
get_target_property(tic tic::compiler IMPORTED_LOCATION)
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/tally.tic)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tally.tk)
execute_process(COMMAND ${tic} build ${CMAKE_CURRENT_SOURCE_DIR}/tally.tk --target c -o ${bundle} COMMAND_ERROR_IS_FATAL ANY)

file(READ ${bundle}/manifest.json manifest)
string(JSON sizes GET "${manifest}" targets c buffers)
string(REGEX REPLACE "[^0-9,]" "" sizes "${sizes}")
string(JSON kernel GET "${manifest}" targets c kernels 0 symbols c)
string(JSON result GET "${manifest}" targets c control result offset)
string(JSON fault GET "${manifest}" targets c control fault offset)

add_executable(tally main.c ${bundle}/c/kernels.c)
target_compile_definitions(tally PRIVATE TIC_ONE_THREAD SIZES=${sizes} KERNEL=${kernel} RESULT=${result} FAULT=${fault})
target_link_libraries(tally PRIVATE m)
