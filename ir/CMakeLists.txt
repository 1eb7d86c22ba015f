file(GLOB sources CONFIGURE_DEPENDS *.cpp module/*.cpp text/*.cpp)
add_library(tic_ir STATIC ${sources})
target_include_directories(tic_ir PUBLIC ${PROJECT_SOURCE_DIR})
# Folding must round each operation as the targets do.
set_source_files_properties(evaluate.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_precompile_headers(tic_ir PRIVATE <algorithm> <deque> <functional> <map> <memory> <optional> <set>
                          <string> <unordered_map> <unordered_set> <vector>)
add_subdirectory(interpreter)
