# find_package(tic): tic::runtime, tic::runtime_shared, tic::native, tic::compiler and tic_add_kernels.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/ticTargets.cmake")

# Never from PATH, where tic is ncurses' terminfo compiler.
cmake_path(SET _tic_compiler NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/tic-aot")
if(EXISTS "${_tic_compiler}" AND NOT TARGET tic::compiler)
  add_executable(tic::compiler IMPORTED)
  set_target_properties(tic::compiler PROPERTIES IMPORTED_LOCATION "${_tic_compiler}")
endif()
unset(_tic_compiler)

include("${CMAKE_CURRENT_LIST_DIR}/ticAddKernels.cmake")
