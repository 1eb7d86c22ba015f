find_package(Vulkan REQUIRED)
tic_add_kernels(tiny SOURCE tiny.tk TARGETS cpu vulkan EMBED)
tic_add_kernels(fluid SOURCE ${PROJECT_SOURCE_DIR}/examples/mpm/mpm.tk TARGETS cpu EMBED)
add_executable(tic-overheads main.cpp)
target_compile_definitions(tic-overheads PRIVATE TIC_TINY_BUNDLE="$<TARGET_PROPERTY:tiny,TIC_BUNDLE>")
# Not -I, with which the script bench/memory would stand in for <memory>.
target_compile_options(tic-overheads PRIVATE -iquote${PROJECT_SOURCE_DIR}/bench)
target_include_directories(tic-overheads PRIVATE ${PROJECT_SOURCE_DIR}/examples/vulkan_common)
target_link_libraries(tic-overheads PRIVATE tiny fluid Vulkan::Vulkan)
