# What tic-run needs for `test` and `doctor`.
set(portable_sources
  commands/command_line.cpp commands/devices.cpp commands/settings.cpp commands/target_options.cpp commands/test.cpp
  commands/doctor/doctor.cpp commands/doctor/examine.cpp commands/doctor/outcome.cpp commands/doctor/print_report.cpp
  commands/doctor/smoke.cpp data/bundle.cpp data/files.cpp data/scalar.cpp data/type.cpp)
set(doctor ${CMAKE_CURRENT_SOURCE_DIR}/commands/doctor)

# Adds a library that defines embedded_smoke_files(). Further arguments go to add_custom_command.
function(add_smoke_files name folder pattern)
  set(script ${doctor}/embed.cmake)
  add_custom_command(OUTPUT ${name}.cpp ${ARGN}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${name}.cpp -DFOLDER=${folder} -DPATTERN=${pattern} -P ${script}
    DEPENDS ${script} ${doctor}/smoke.tk VERBATIM)
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PUBLIC tic_cli)
endfunction()

# Further arguments go to `tic build`.
function(add_smoke_bundles compiler)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/smoke)
  add_smoke_files(tic_smoke_bundle ${folder} *
    COMMAND ${compiler} build ${doctor}/smoke.tk ${ARGN} -o ${folder}/plain.tic
    COMMAND ${compiler} build ${doctor}/smoke.tk ${ARGN} --exact -o ${folder}/exact.tic DEPENDS ${compiler})
endfunction()

if(WIN32)
  include(windows.cmake)
  return()
endif()

find_package(CLI11 2.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED stb)
# Linked statically, so that tic-run can be copied to a machine that has only the system's libraries.
find_library(TIC_STB_LIBRARY libstb.a HINTS ${stb_LIBRARY_DIRS} REQUIRED)
pkg_check_modules(png REQUIRED libpng)
find_library(TIC_PNG_LIBRARY libpng.a HINTS ${png_LIBRARY_DIRS} REQUIRED)
set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)

# All that tic and tic-run share. It uses the runtime and none of the compiler's code.
add_library(tic_cli STATIC ${portable_sources}
  commands/profile.cpp commands/run.cpp commands/steps.cpp commands/doctor/child.cpp commands/doctor/probe_posix.cpp
  data/array_file.cpp data/linked_c.cpp data/literal.cpp data/npy.cpp data/png.cpp data/stream.cpp data/texels.cpp
  data/texture.cpp data/values.cpp
  live/controls.cpp live/progress.cpp live/show.cpp live/watch.cpp live/window.cpp)
target_include_directories(tic_cli PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(tic_cli SYSTEM PRIVATE ${stb_INCLUDE_DIRS} ${png_INCLUDE_DIRS})
target_link_libraries(tic_cli PUBLIC tic_runtime nlohmann_json::nlohmann_json
                      PRIVATE CLI11::CLI11 ${TIC_STB_LIBRARY} ${TIC_PNG_LIBRARY} ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_precompile_headers(tic_cli PRIVATE <algorithm> <chrono> <filesystem> <fstream> <iostream> <sstream>
                          <nlohmann/json.hpp>)

add_executable(tic-run programs/tic_run.cpp)
target_link_libraries(tic-run PRIVATE tic_cli tic_smoke_bundle)

if(NOT TIC_BUILD_COMPILER)
  add_smoke_files(tic_smoke_bundle "" "")
else()
  add_smoke_bundles(tic --target all,gles,c)
  add_smoke_files(tic_smoke_source ${doctor} smoke.tk)

  add_executable(tic programs/tic.cpp commands/inspect.cpp commands/trees.cpp commands/doctor/toolchain.cpp)
  target_link_libraries(tic PRIVATE tic_cli tic_smoke_source tic_compiler tic_llvm ${TIC_CLANG_LIBRARY})
  # `inspect` shows the loader's own structs.
  set_source_files_properties(commands/inspect.cpp commands/trees.cpp PROPERTIES
    INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/runtime_lib)
  add_executable(tic::compiler ALIAS tic)
  # ncurses has a program named tic too.
  add_custom_command(TARGET tic POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE_NAME:tic> $<TARGET_FILE_DIR:tic>/tic-aot
    VERBATIM)

  add_executable(tic-opt programs/tic_opt.cpp)
  target_link_libraries(tic-opt PRIVATE tic_pipelines CLI11::CLI11)

  add_library(tic_interpret STATIC programs/interpret/calls.cpp programs/interpret/interpret.cpp)
  target_link_libraries(tic_interpret PUBLIC tic_cli tic_compiler tic_interpreter tic_passes)
  add_executable(tic-interpret programs/interpret/main.cpp)
  target_link_libraries(tic-interpret PRIVATE tic_interpret CLI11::CLI11)
endif()
