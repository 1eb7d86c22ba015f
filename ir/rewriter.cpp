#include "ir/rewriter.h"

namespace tic::ir {
namespace {

class Expander : public Rewriter {
 public:
  Expander(Function& function, const std::function<bool(Rewriter&, Instruction&)>& expand)
      : Rewriter(function), expand(expand) {}

 private:
  void visit(Instruction& instruction) override {
    for (Region& inner : instruction.regions) rewrite(inner);
    location = instruction.location;
    if (expand(*this, instruction))
      changed = true;
    else
      insert(instruction);
  }

  const std::function<bool(Rewriter&, Instruction&)>& expand;
};

}  // namespace

bool Rewriter::run() {
  rewrite(function.body);
  // A value may have been replaced after some of its uses were passed.
  if (changed) walk_uses(function.body, [&](Value*& use) { use = Rewriter::current(use); });
  return changed;
}

void Rewriter::replace(Value* old, Value* with) {
  if (old != with) old->replacement = with;
  if (with != nullptr) with->inherit_name(*old);
  changed = true;
}

void Rewriter::replace(const Instruction& old, const Values& with) {
  for (size_t k = 0; k < old.results.size(); ++k) replace(old.results[k], with[k]);
  changed = true;
}

Value* Rewriter::current(Value* value) {
  while (value->replacement != nullptr) value = value->replacement;
  return value;
}

void Rewriter::keep(Instruction& instruction) {
  insert(instruction);
  for (Region& inner : instruction.regions) rewrite(inner);
}

void Rewriter::rewrite(Region& inner) {
  inner.yields = inside(inner, [&] { return splice(inner); });
}

Values Rewriter::splice(Region& inner) {
  for (Instruction* instruction : std::exchange(inner.body, {})) {
    for (Value*& operand : instruction->operands) operand = current(operand);
    instruction->parent = region;
    location = instruction->location;
    mode = instruction->mode;
    visit(*instruction);
  }
  Values yields = inner.yields;
  for (Value*& yielded : yields) yielded = current(yielded);
  return yields;
}

bool expand_each(Function& function, const std::function<bool(Rewriter&, Instruction&)>& expand) {
  return Expander(function, expand).run();
}

}  // namespace tic::ir
