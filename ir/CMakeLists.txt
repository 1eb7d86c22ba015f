add_library(tic_ir STATIC
  activity.cpp builder.cpp clone.cpp diagnostic.cpp evaluate.cpp ir.cpp ops.cpp parser.cpp printer.cpp rewriter.cpp
  type.cpp verifier.cpp)
target_include_directories(tic_ir PUBLIC ${PROJECT_SOURCE_DIR})
# Folding must round each operation as the targets do.
set_source_files_properties(evaluate.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
target_precompile_headers(tic_ir PRIVATE <algorithm> <deque> <functional> <map> <memory> <optional> <set>
                          <string> <unordered_map> <unordered_set> <vector>)
add_subdirectory(interpreter)
