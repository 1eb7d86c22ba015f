#include "passes/gradients/forward/tangents.h"

#include "ir/arithmetic.h"
#include "passes/gradients/forward/channels.h"
#include "passes/gradients/rules.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

class TangentBuilder {
 public:
  TangentBuilder(Builder& b, const Activity& activity, Shadows& shadows)
      : b(b), activity(activity), shadows(shadows) {}

  void copy(const Instruction& instruction) {
    b.location = instruction.location;
    if (copy_control(b, cloner, instruction, {&tangents}, [&](const Instruction& each) { copy(each); }))
      return;
    const Instruction& made = cloner.clone(instruction);
    if (instruction.op == Op::local) shadows.add_local(b, instruction.result(), made.result());
    if (!activity.takes_part(instruction)) return;
    if (is_deactivation(instruction)) return shadows.deactivate(b, instruction, current);
    if (is_place_access(instruction)) return copy_access(instruction);
    Value* sum = nullptr;
    for (size_t k = 0; k < instruction.operands.size(); ++k) {
      if (!has_derivative(instruction, k) || !activity.is_active(instruction.operands[k])) continue;
      Value* term = times_partial(b, instruction, k, tangent(instruction.operands[k]), current);
      sum = sum != nullptr ? Real(b, sum) + term : term;
    }
    tangents.beside[instruction.result()] = convert_float(b, sum, instruction.result()->type);
  }

 private:
  Value* tangent(const Value* value) { return tangents.of(b, value); }

  void copy_access(const Instruction& access) {
    Value* place = shadows.place_for(b, access, current);
    if (access.op == Op::load)
      tangents.beside[access.result()] = b.load(access.result()->type, place);
    else if (access.op == Op::store)
      b.store(place, tangent(access.value()));
    else if (activity.is_active(access.value()))
      b.atomic(access.combiner(), place, tangent(access.value()));
  }

  Builder& b;
  const Activity& activity;
  Shadows& shadows;
  Cloner cloner{b};
  Current current = [this](Value* value) { return cloner(value); };
  Channel tangents{[this](const Value* value) { return activity.is_active(value); }};
};

}  // namespace

void build_tangents(Builder& builder, const Instruction& root, const Activity& activity, Shadows& shadows) {
  TangentBuilder tangents(builder, activity, shadows);
  for (const Instruction* instruction : root.body().body) tangents.copy(*instruction);
}

}  // namespace tic::passes
