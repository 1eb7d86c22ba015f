add_library(tic_interpreter STATIC
  accesses.cpp arithmetic.cpp code.cpp groups.cpp launch.cpp liberties.cpp loops.cpp machine.cpp memory.cpp
  places.cpp trees.cpp)
target_link_libraries(tic_interpreter PUBLIC tic_ir)
target_precompile_headers(tic_interpreter REUSE_FROM tic_ir)
