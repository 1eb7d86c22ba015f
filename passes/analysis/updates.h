// What an atomic access does to its place.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

// place = op(place, term)
struct Change {
  ir::Op op;
  ir::Value* term;
};

// That of an `atomic`, or of an `update` that is `a += b` or its kin, where `b` is a wider float than `a`.
std::optional<Change> change_by(const ir::Instruction& access);

}  // namespace tic::passes
