// Limits on what Clang is given to read. Its parser recurses without bound, and a few lines of macros,
// includes or templates can stand for any amount of text.
#pragma once

#include <functional>

#include "compiler/frontend/clang/ast.h"

namespace clang {
class Sema;
}

namespace tic::compiler {

// Needs a Watchdog, through which it stops the build. It takes the preprocessor's one watcher of tokens, and
// so calls `after_token` for whatever else needs that.
void enforce_source_limits(clang::Sema& sema, std::function<void()> after_token);

}  // namespace tic::compiler
