// Limits on what Clang is given to read. Its parser recurses without bound, and a few lines of macros,
// includes or templates can stand for any amount of text.
#pragma once

#include "compiler/frontend/clang.h"

namespace clang {
class Sema;
}

namespace tic::compiler {

// Needs a Watchdog, through which it stops the build.
void enforce_source_limits(clang::Sema& sema);

}  // namespace tic::compiler
