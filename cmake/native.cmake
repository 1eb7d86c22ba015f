# tic::native: what links it can include a .tk file as ordinary C++. See docs/native.md.
add_library(tic_native INTERFACE)
add_library(tic::native ALIAS tic_native)
set_target_properties(tic_native PROPERTIES EXPORT_NAME native)
target_include_directories(tic_native SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/compiler/include> $<INSTALL_INTERFACE:include>)
target_compile_features(tic_native INTERFACE cxx_std_23)
target_compile_definitions(tic_native INTERFACE TIC_NATIVE)
# These give as much as a host compiler can of what the language defines beyond C++.
target_compile_options(tic_native INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang,GNU>:-fwrapv;-ffp-contract=off;-ftrivial-auto-var-init=zero;-Wno-attributes>"
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-strict-float-cast-overflow;-fexcess-precision=16>")
