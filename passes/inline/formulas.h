// Runs code with formulas in place of numbers.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

struct Computed {
  ir::Size value;
  // Whether it cannot be trusted: a sum or product that it depends on has wrapped, or a loop has not ended.
  ir::Size is_spoilt = ir::Size::constant(ir::boolean, 0);
};

// What an inlined function with no arguments yields. Throws SourceError, at `where` unless the code has a
// location, if that depends on anything but settings.
Computed formula_of(const ir::Function& function, ir::Location where);

// One value of a kernel, if it follows from settings and arguments. With `may_be_larger`, device data may
// choose among such values, and the result is the largest that it can come to.
std::optional<ir::Size> formula_of(const ir::Value& value, const ir::Module& module, bool may_be_larger);

}  // namespace tic::passes
