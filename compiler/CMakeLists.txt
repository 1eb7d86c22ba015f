pkg_check_modules(xxhash REQUIRED libxxhash)
find_library(TIC_CLANG_LIBRARY clang-cpp PATHS ${TIC_LLVM_PREFIX}/lib NO_DEFAULT_PATH REQUIRED)

file(GLOB_RECURSE frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(tic_frontend STATIC ${frontend_sources} names.cpp)
target_link_libraries(tic_frontend PUBLIC tic_ir PRIVATE tic_llvm ${TIC_CLANG_LIBRARY})
target_precompile_headers(tic_frontend PRIVATE <compiler/frontend/clang/ast.h>)
set_source_files_properties(frontend/clang/host_probe.cpp PROPERTIES
  COMPILE_DEFINITIONS TIC_CLANG_RESOURCE_DIR="${TIC_LLVM_PREFIX}/lib/clang/22")

# tic-opt needs no more than this, and so no LLVM.
add_library(tic_pipelines STATIC targets/pipelines.cpp)
target_link_libraries(tic_pipelines PUBLIC tic_passes)

file(GLOB sources CONFIGURE_DEPENDS bundle/*.cpp driver/*.cpp host/*.cpp)
add_library(tic_compiler STATIC ${sources} targets/capabilities.cpp targets/targets.cpp)
target_link_libraries(tic_compiler PUBLIC tic_ir
                      PRIVATE tic_frontend tic_pipelines tic_codegen tic_llvm nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(tic_compiler PRIVATE <filesystem> <set> <sstream> <nlohmann/json.hpp>)
target_include_directories(tic_compiler SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
target_compile_definitions(tic_compiler PRIVATE TIC_VERSION="${PROJECT_VERSION}")

# The compiler finds the language headers in ../include, counted from its own folder.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
