// Prints Clang's diagnostics. An error inside a library header moves to the user's line that caused it.
#pragma once

#include <clang/Basic/Diagnostic.h>

#include <memory>

#include "compiler/driver/diagnostics.h"

namespace tic::compiler {

std::unique_ptr<clang::DiagnosticConsumer> make_diagnostic_printer(Diagnostics& sink);

}  // namespace tic::compiler
