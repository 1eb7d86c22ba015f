file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tic_interpreter STATIC ${sources})
target_link_libraries(tic_interpreter PUBLIC tic_ir)
target_precompile_headers(tic_interpreter REUSE_FROM tic_ir)
