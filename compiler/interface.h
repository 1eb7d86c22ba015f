// Short names for what a host sees of a module.
#pragma once

#include "ir/ir.h"

namespace tic::compiler {

using ir::bounds_message, ir::DataType, ir::EngineHeader, ir::EngineType, ir::Kernel, ir::Message,
    ir::Parameter, ir::Written;

}  // namespace tic::compiler
