file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tic_passes STATIC ${sources})
target_link_libraries(tic_passes PUBLIC tic_ir)
target_precompile_headers(tic_passes REUSE_FROM tic_ir)
