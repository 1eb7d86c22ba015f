// `switch`, as one `if` for each run of statements between labels.
#pragma once

#include "compiler/frontend/bodies/body.h"

namespace tic::compiler {

Exits lower_switch(Body& body, const clang::SwitchStmt& source);

}  // namespace tic::compiler
