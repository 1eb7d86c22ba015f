// Copies instructions, within a function or into another.
#pragma once

#include <unordered_map>

#include "ir/builder.h"

namespace tic::ir {

class Cloner {
 public:
  // `outside` gives the stand-in for a value that was neither copied nor bound; by default, itself.
  explicit Cloner(Builder& builder, std::function<Value*(Value*)> outside = nullptr)
      : builder(builder), outside(std::move(outside)) {}

  void bind(const Value* original, Value* copy) {
    copies[original] = copy;
    if (copy != nullptr) copy->inherit_name(*original);
  }
  void bind(const Values& originals, const Values& with);
  bool is_bound(const Value* original) const { return copies.contains(original); }
  Value* operator()(Value* original);
  Values operator()(const Values& originals);

  // The copy of an instruction without a location takes the builder's.
  Instruction& clone(const Instruction& original);
  // Copies a region's instructions to where the builder is, and returns the copies of its yields.
  Values splice(const Region& original, const Values& arguments);

 private:
  Builder& builder;
  std::function<Value*(Value*)> outside;
  std::unordered_map<const Value*, Value*> copies;
};

// Computes `value` again at the builder, copying the instructions behind it that are in `region`.
Value* recompute(Cloner& cloner, const Region& region, Value* value);

Function& clone_into(Module& module, const Function& original);
std::unique_ptr<Module> clone(const Module& module);

}  // namespace tic::ir
