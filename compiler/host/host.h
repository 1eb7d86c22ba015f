// The source files that a bundle has for the host's compiler. docs/header.md describes them.
#pragma once

#include "compiler/bundle/bundle.h"

namespace tic::compiler {

// NAME.h, which has a half for C++ and a half for C.
std::string generate_header(const Options& options, const ir::Module& module);

// Tells that header, from beside the bundle, where the engine's headers are. An unchanged file keeps its
// time.
void write_header_locations(const Options& options, const ir::Module& module,
                            const std::filesystem::path& folder);

// The end of c/kernels.c: the list for TicBundleDesc::functions. Its last entry, `mark`, tells one build from
// another.
std::string generate_function_list(const Options& options, const std::vector<std::string>& symbols,
                                   const std::string& mark);

// NAME_embedded.c, which holds these files and refers to the CPU objects' functions.
std::string generate_embedded(const Options& options, const Files& files,
                              const std::vector<std::string>& symbols);

}  // namespace tic::compiler
