// Finds out which headers a host can include, by compiling them as a host would.
#pragma once

#include "compiler/compiler.h"
#include "compiler/interface.h"

namespace tic::compiler {

// The folder that has <tic/lang.h>.
std::filesystem::path language_headers();
// How both kernels and hosts are parsed: the start of Clang's command line, with the user's folders and
// macros.
std::vector<std::string> parsing_arguments(const Options& options);

struct EngineCandidate {
  std::string declared_name;
  int64_t size;
  EngineType type;                    // with all its members, and no header yet
  std::vector<EngineHeader> headers;  // that lead to it, the best first
};

// Those with a header that compiles alone and twice, defines nothing that a program may have only once, needs
// no kernel language, and gives the type the kernels' layout. They keep the members that a host can name.
// `space` is the generated header's namespace.
std::map<std::string, EngineType> find_engine_types(const Options& options, const std::string& space,
                                                    const std::vector<EngineCandidate>& candidates);

}  // namespace tic::compiler
