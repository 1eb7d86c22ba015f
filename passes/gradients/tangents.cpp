// Forward mode: each active value and place gets a tangent beside it.
#include "passes/gradients/modes.h"
#include "passes/gradients/rules.h"

namespace tic::passes {
using namespace ir;
namespace {

class TangentBuilder {
 public:
  TangentBuilder(Builder& b, const Activity& activity, Shadows& shadows)
      : b(b), activity(activity), shadows(shadows) {}

  void copy(const Instruction& instruction) {
    b.location = instruction.location;
    if (!instruction.regions.empty() && instruction.op != Op::update) return copy_with_regions(instruction);
    Instruction& made = cloner.clone(instruction);
    if (instruction.op == Op::local) shadows.add_local(b, instruction.result(), made.result());
    if (instruction.op == Op::break_if)
      append_tangents(instruction.parent->owner->results, tail(instruction.operands, 1), made.operands);
    if (!activity.takes_part(instruction)) return;
    if (is_deactivation(instruction)) return shadows.deactivate(b, instruction, current);
    if (is_place_access(instruction)) return copy_access(instruction);
    Value* sum = nullptr;
    for (size_t k = 0; k < instruction.operands.size(); ++k) {
      if (!has_derivative(instruction, k) || !activity.is_active(instruction.operands[k])) continue;
      Value* term = times_partial(b, instruction, k, tangent(instruction.operands[k]), current);
      sum = sum != nullptr ? b.apply(Op::fadd, sum, term) : term;
    }
    tangents[instruction.result()] = convert_float(b, sum, instruction.result()->type);
  }

 private:
  Value* tangent(const Value* value) {
    return activity.is_active(value) ? tangents.at(value) : b.constant(value->type, 0);
  }

  void append_tangents(const Values& targets, const Values& sources, Values& to) {
    for (size_t k = 0; k < targets.size(); ++k)
      if (activity.is_active(targets[k])) to.push_back(tangent(sources[k]));
  }

  void copy_access(const Instruction& access) {
    Value* place = shadows.place_for(b, access, current);
    if (access.op == Op::load)
      tangents[access.result()] = b.load(access.result()->type, place);
    else if (access.op == Op::store)
      b.store(place, tangent(access.operands[1]));
    else if (activity.is_active(access.operands[1]))
      b.make(Op::atomic, access.result()->type, {place, tangent(access.operands[1])}, access.immediates);
  }

  void copy_with_regions(const Instruction& owner) {
    Instruction& made = b.emit(owner.op, cloner(owner.operands), owner.immediates);
    bool is_loop = owner.op == Op::loop;
    if (is_loop) append_tangents(owner.regions[0].arguments, owner.operands, made.operands);
    auto define = [&](const Values& originals, const std::function<Value*(Type)>& add) {
      for (const Value* original : originals) cloner.bind(original, add(original->type));
      for (const Value* original : originals)
        if (activity.is_active(original)) tangents[original] = add(original->type);
    };
    for (size_t k = 0; k < owner.regions.size(); ++k) {
      const Region& inner = owner.regions[k];
      Region& copied = made.regions[k];
      define(inner.arguments, [&](Type type) { return b.function.add_argument(copied, type); });
      b.inside(copied, [&] {
        for (const Instruction* each : inner.body) copy(*each);
      });
      copied.yields = cloner(inner.yields);
      append_tangents(is_loop ? inner.arguments : owner.results, inner.yields, copied.yields);
    }
    define(owner.results, [&](Type type) { return b.function.add_result(made, type); });
  }

  Builder& b;
  const Activity& activity;
  Shadows& shadows;
  Cloner cloner{b};
  Current current = [this](Value* value) { return cloner(value); };
  std::unordered_map<const Value*, Value*> tangents;
};

}  // namespace

void build_tangents(Builder& builder, const Instruction& root, const Activity& activity, Shadows& shadows) {
  TangentBuilder tangents(builder, activity, shadows);
  for (const Instruction* instruction : root.regions[0].body) tangents.copy(*instruction);
}

}  // namespace tic::passes
