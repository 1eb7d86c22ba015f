// Where codes lie in words.
#pragma once

#include <stdexcept>

#include "ir/ir.h"

namespace tic::passes {

// The user's quantised fields, by the id of the field that kernels access for each.
using CodedFields = std::map<int64_t, int>;

// Of a field that has one.
auto& code_of(auto& field) {
  if (!field.quantization) throw std::logic_error("'" + field.name + "' is not quantised");
  return *field.quantization;
}

// Gives each group of quantised fields one field of words, which becomes their `pool`.
CodedFields lay_out_words(ir::Module& module);

}  // namespace tic::passes
