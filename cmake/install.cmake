# `cmake --install` and CPack. Everything is found relative to the prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS tic_runtime tic_runtime_shared tic_native EXPORT ticTargets
  ARCHIVE DESTINATION lib LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(DIRECTORY runtime_lib/include/ compiler/include/ DESTINATION include)
install(EXPORT ticTargets NAMESPACE tic:: DESTINATION lib/cmake/tic)
write_basic_package_version_file(ticConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/ticConfig.cmake cmake/ticAddKernels.cmake ${PROJECT_BINARY_DIR}/ticConfigVersion.cmake
  DESTINATION lib/cmake/tic)
install(DIRECTORY cmake/editors DESTINATION lib/cmake/tic)
configure_file(cmake/tic.pc.in tic.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tic.pc DESTINATION lib/pkgconfig)
install(FILES schema/manifest.schema.json DESTINATION share/tic)
install(DIRECTORY docs examples DESTINATION share/doc/tic PATTERN *.tic EXCLUDE PATTERN build EXCLUDE)
install(FILES LICENSE README.md DESTINATION share/doc/tic)

if(TARGET tic-run)
  install(TARGETS tic-run DESTINATION bin)
endif()
if(TIC_BUILD_COMPILER)
  # So that the built program is the one to install, with LLVM's folder as its only search path.
  set_target_properties(tic PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  install(PROGRAMS $<TARGET_FILE:tic> DESTINATION bin RENAME tic-aot)
  install(SCRIPT cmake/link_short_name.cmake)
endif()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Ahead-of-time compiler of parallel kernels for CPUs and GPUs")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/package_formats.cmake)
set(CPACK_DEBIAN_PACKAGE_NAME tic-aot)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The tic project")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The compiler runs LLD, and reads Clang's and the C++ library's headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "lld-22, libclang-common-22-dev, libstdc++-12-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1, libegl1, libglfw3")
include(CPack)
