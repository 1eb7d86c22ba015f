// Runs the differentiation pass, and tells the program of the fields and messages that it adds.
#pragma once

#include "compiler/program.h"

namespace tic::compiler {

bool differentiate_program(Program& program, int64_t memory_mebibytes);

}  // namespace tic::compiler
