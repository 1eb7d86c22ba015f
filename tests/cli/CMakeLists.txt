foreach(suite usage build steps values files devices test_command inspect textures doctor hardware_check frames window
              mishaps rollback settings streaming hardware_check_algorithms)
  add_python_test(cli/${suite} -m unittest test_${suite})
endforeach()
exclude_from_sanitizers("it measures peak memory" cli/streaming)

add_library(tic_broken_driver SHARED broken_driver.c)
set_target_properties(tic_broken_driver PROPERTIES
  OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/broken_driver)

add_library(tic_interrupter MODULE interrupter.c)
set_target_properties(tic_interrupter PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(tic_interrupter PRIVATE _GNU_SOURCE)
# It is also loaded into the linker, which has no sanitizer's runtime.
target_compile_options(tic_interrupter PRIVATE -fno-sanitize=all)
