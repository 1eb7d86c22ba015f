# An engine that is cross-compiled, with tic as a subproject. TIC_HOST_COMPILER names the host's tic.
cmake_minimum_required(VERSION 3.25)
project(platform_tests LANGUAGES C CXX)

add_subdirectory(../../.. tic)
add_subdirectory(../../../examples/c_program c_program)
foreach(name run_tests hash_mpm)
  add_executable(${name} ../${name}.c)
  target_link_libraries(${name} PRIVATE tic::runtime)
endforeach()
add_dependencies(run_tests tic_runtime_shared)
