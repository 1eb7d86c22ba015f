# scripts/pack-hardware-check packs this for the script `check` to run.
find_package(CLI11 2.1 REQUIRED)
add_executable(tic-hardware-check comparison.cpp job.cpp main.cpp plan.cpp programs.cpp report.cpp work.cpp
  timers/cuda.cpp timers/opengl.cpp timers/vulkan.cpp)
target_link_libraries(tic-hardware-check PRIVATE tic_cli tic_smoke_bundle CLI11::CLI11)
target_precompile_headers(tic-hardware-check REUSE_FROM tic_cli)
# The timers make their queues with the runtime's own loaders, so that this program needs no driver to start.
target_include_directories(tic-hardware-check PRIVATE ${PROJECT_SOURCE_DIR}/runtime_lib)
