# The programs that run under Wine. They use the packaged DLL, as an engine would.
cmake_minimum_required(VERSION 3.25)
project(windows_tests LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(tic REQUIRED)
set(TIC_SHARED_RUNTIME ON)
tic_add_kernels(engine SOURCE ../../../testdata/ports/engine.tk TARGETS d3d11 d3d12 EMBED)
add_executable(direct3d_engine direct3d_engine.cpp)
target_link_libraries(direct3d_engine PRIVATE engine d3d11 d3d12)
add_executable(compile_with_dxc compile_with_dxc.cpp)
file(COPY ${tic_DIR}/../../../bin/tic_runtime.dll ${tic_DIR}/../../../bin/tic-run.exe DESTINATION .)
