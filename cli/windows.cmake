# tic-run for Windows, cross-built with MinGW. Like the runtime, it uses other projects as headers only.
borrow_headers(TIC_CLI11_INCLUDE_DIR CLI/CLI.hpp CLI)
add_library(tic_cli STATIC ${portable_sources} commands/doctor/probe_windows.cpp)
target_include_directories(tic_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(tic_cli SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/runtime_lib/borrowed_headers)
target_link_libraries(tic_cli PUBLIC tic_runtime)
# Nothing here is worth the time of optimising.
target_compile_options(tic_cli PRIVATE -O0)

add_smoke_bundles(${TIC_HOST_COMPILER} --target all,hlsl --triple x86_64-windows)
add_executable(tic-run programs/tic_run_windows.cpp)
target_link_libraries(tic-run PRIVATE tic_cli tic_smoke_bundle)
target_link_options(tic-run PRIVATE -municode)
