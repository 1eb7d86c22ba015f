// How a kernel comes to call a function, for messages about code that the user did not write.
#pragma once

#include "compiler/frontend/clang/ast.h"

namespace tic::compiler {

struct CallChain {
  const clang::NamedDecl& callee;
  clang::SourceLocation call;
  const CallChain* outer;
};

struct Entrance {
  clang::SourceLocation call;  // in the main file
  std::string first, path;     // the function that is called there, and all from that one on
};

// Nothing if the chain ends in the main file, or has only functions of tic's own library outside it.
std::optional<Entrance> entrance_of(const CallChain* chain, const clang::SourceManager& sources);

}  // namespace tic::compiler
