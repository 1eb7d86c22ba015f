// How messages name the field, array or local that a place is in.
#pragma once

#include <string>

#include "ir/builder.h"

namespace tic::passes {

struct Indexed {
  std::string name;
  bool is_texture = false;  // which is addressed as (x, y) and stored as (y, x)
};

Indexed describe(const ir::Module& module, const ir::Kernel& kernel, const ir::Instruction& storage);

// How a message names a local that iterations share.
std::string describe_shared(const ir::Instruction& local);

}  // namespace tic::passes
