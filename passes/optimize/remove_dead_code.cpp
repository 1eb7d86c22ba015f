#include <algorithm>
#include <unordered_set>

#include "ir/views.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

// Marks from the effects backwards, so that values which only feed each other around a loop stay dead.
class Liveness {
 public:
  explicit Liveness(Function& function) : live(function.value_count()), position(function.value_count()) {
    walk(function.body, [&](Instruction& instruction) {
      number(instruction.results);
      for (const Region& inner : instruction.regions) number(inner.arguments);
      if (instruction.has_any(writes | effect)) mark(instruction);
    });
    for (Value* yielded : function.body.yields) mark(yielded);
    while (!pending.empty()) {
      Value* value = pending.back();
      pending.pop_back();
      mark_sources(*value);
    }
  }

  bool operator()(const Value* value) const { return live[value->id]; }
  bool operator()(const Instruction* instruction) const {
    if (!instruction->regions.empty()) return live_owners.contains(instruction);
    return instruction->op == Op::break_if || instruction->has_any(writes | effect) ||
           std::ranges::any_of(instruction->results, [&](const Value* result) { return live[result->id]; });
  }

 private:
  void number(const Values& values) {
    for (size_t k = 0; k < values.size(); ++k) position[values[k]->id] = k;
  }

  void mark(Value* value) {
    if (live[value->id]) return;
    live[value->id] = true;
    pending.push_back(value);
  }

  void mark(Instruction& instruction) {
    if (!instruction.regions.empty() && !live_owners.insert(&instruction).second) return;
    if (instruction.op == Op::loop) {
      for (Instruction* exit : exits_of(instruction)) mark(exit->condition());
    } else {
      for (Value* operand : instruction.operands) mark(operand);
      if (instruction.op == Op::update) mark(instruction.body().yields[0]);
    }
    if (instruction.parent->owner != nullptr) mark(*instruction.parent->owner);
  }

  void mark_sources(const Value& value) {
    size_t k = position[value.id];
    if (Instruction* source = value.definition) {
      mark(*source);
      if (source->op == Op::if_ || source->op == Op::parallel_for)
        for (const Region& arm : source->regions) mark(arm.yields[k]);
      if (source->op == Op::loop)
        for (Instruction* exit : exits_of(*source)) mark(Exit(*exit).result(k));
    } else if (const Region* region = value.argument_of; region != nullptr && region->owner != nullptr) {
      if (region->owner->op != Op::loop) return;
      mark(Loop(*region->owner).initial()[k]);
      mark(region->yields[k]);
    }
  }

  std::vector<bool> live;
  std::vector<uint32_t> position;  // of a value among its siblings
  std::unordered_set<const Instruction*> live_owners;
  Values pending;
};

// Keeps values[skip + k] where keys[k] is live. `keys` must be filtered last.
bool keep_live(Values& values, const Values& keys, const Liveness& is_live, size_t skip = 0) {
  size_t kept = skip, count = values.size();
  for (size_t k = skip; k < count; ++k)
    if (is_live(keys[k - skip])) values[kept++] = values[k];
  values.resize(kept);
  return kept != count;
}

bool sweep(Region& region, const Liveness& is_live) {
  bool changed = std::erase_if(region.body, [&](const Instruction* each) { return !is_live(each); }) != 0;
  for (Instruction* instruction : region.body) {
    for (Region& inner : instruction->regions) changed |= sweep(inner, is_live);
    if (instruction->op == Op::if_ || instruction->op == Op::parallel_for) {
      for (size_t k = instruction->immediates.size(); k-- > 0;)
        if (!is_live(instruction->results[k]))
          instruction->immediates.erase(instruction->immediates.begin() + k);
      for (Region& arm : instruction->regions) keep_live(arm.yields, instruction->results, is_live);
    } else if (instruction->op == Op::loop) {
      Region& body = instruction->body();
      for (Instruction* exit : exits_of(*instruction))
        keep_live(exit->operands, instruction->results, is_live, 1);
      for (Values* values : {&instruction->operands, &body.yields, &body.arguments})
        changed |= keep_live(*values, body.arguments, is_live);
    } else {
      continue;
    }
    changed |= keep_live(instruction->results, instruction->results, is_live);
  }
  return changed;
}

}  // namespace

bool remove_dead_code(Function& function) { return sweep(function.body, Liveness(function)); }

}  // namespace tic::passes
