// The masked forms of the helpers that vector code calls.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// Makes each `compute` of vectors call a form with its lanes, which is added unless the module has it.
void call_vector_forms(ir::Function& function);
// Writes the body of an empty form, from the helper that has its name.
void fill_vector_form(ir::Function& form);

}  // namespace tic::passes
