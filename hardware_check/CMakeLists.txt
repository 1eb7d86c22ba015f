# scripts/pack-hardware-check packs this as `check`.
find_package(CLI11 2.1 REQUIRED)
add_executable(tic-hardware-check job.cpp main.cpp peer.cpp plan.cpp report.cpp)
target_link_libraries(tic-hardware-check PRIVATE tic_cli tic_smoke_bundle CLI11::CLI11)
