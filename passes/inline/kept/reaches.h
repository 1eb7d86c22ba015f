// What functions do with the references that they have.
#pragma once

#include <map>
#include <set>

#include "ir/ir.h"

namespace tic::passes {

// The reference from which steps lead to this one.
ir::Value* root_of(ir::Value* reference);

class Reaches {
 public:
  // Whether each scalar, by offset and type, may be written.
  using Scalars = std::map<std::pair<int64_t, ir::Type>, bool>;

  // The roots of the references that the function, or one that it calls, stores, merges or gives back.
  std::set<const ir::Value*> escaping_roots(const ir::Function& function);
  // All that a call can touch through an argument, if that is little and known.
  const std::optional<Scalars>& scalars_through(const ir::Function& function, size_t argument);

 private:
  bool escapes_from(const ir::Function& callee, size_t argument);
  bool add_scalars(const ir::Module& module, const ir::Instruction& user, size_t position, Scalars& scalars);

  std::map<int, std::set<const ir::Value*>> escaping;
  std::map<std::pair<int, size_t>, std::optional<Scalars>> reached;
};

}  // namespace tic::passes
