#include "passes/inline/kept/outliner.h"

#include <unordered_set>

#include "ir/clone.h"
#include "ir/text/text.h"
#include "passes/analysis/loop_ends.h"
#include "passes/optimize/optimize.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr size_t call_cost = 24, passed_value_cost = 2;

bool has_references(const Values& values) { return std::ranges::count(values, ref, &Value::type) != 0; }

bool is_arithmetic(const Instruction& instruction) {
  if (has_references(instruction.operands) || has_references(instruction.results)) return false;
  if (instruction.op == Op::break_if) return true;
  if (instruction.regions.empty()) return only_computes(instruction) && !instruction.operands.empty();
  // A loop that data ends may have to ask whether the launch has failed.
  if (instruction.op != Op::if_ && (instruction.op != Op::loop || !ends_by_count(instruction))) return false;
  return std::ranges::all_of(instruction.regions, [](const Region& inner) {
    return std::ranges::all_of(inner.body, [](const Instruction* each) { return is_arithmetic(*each); });
  });
}

// Settings and their like would keep the branches that they stand in from being arithmetic.
void hoist_leaves(Function& function) {
  std::vector<Instruction*> leaves;
  walk(function.body, [&](Instruction& each) {
    if (each.has_any(pure) && each.operands.empty()) leaves.push_back(&each);
  });
  for (Instruction* leaf : leaves) {
    std::erase(leaf->parent->body, leaf);
    leaf->parent = &function.body;
  }
  function.body.body.insert(function.body.body.begin(), leaves.begin(), leaves.end());
}

using Instructions = std::unordered_set<const Instruction*>;

// The last few steps to each index. They stay where they can, for the analyses of accesses to see.
Instructions find_index_arithmetic(const Region& code) {
  constexpr int max_depth = 6;
  Instructions found;
  auto trace = [&](auto& self, const Value* value, int depth) -> void {
    const Instruction* source = value->definition;
    if (source == nullptr || depth == max_depth || !source->has_any(pure) || !found.insert(source).second)
      return;
    for (const Value* operand : source->operands) self(self, operand, depth + 1);
  };
  walk(code, [&](const Instruction& each) {
    if (!each.has_any(place_step) && each.op != Op::check_fixed) return;
    for (const Value* operand : each.operands) trace(trace, operand, 0);
  });
  return found;
}

// Neighbouring instructions, sorted so that the arithmetic stands together. The others keep their order.
class Stretch {
 public:
  explicit Stretch(const Instructions& indices) : indices(indices) {}

  // False if the instruction must start another.
  bool take(Instruction& instruction) {
    if (instruction.op == Op::break_if) return false;
    Values inputs = free_values(instruction);
    auto is_late = [&](const Value* input) { return late.contains(input->definition); };
    auto is_computed = [&](const Value* input) { return computed.contains(input->definition); };
    bool waits = std::ranges::any_of(inputs, is_late), follows = std::ranges::any_of(inputs, is_computed);
    if (is_arithmetic(instruction) && (follows || !indices.contains(&instruction))) {
      if (waits) return false;
      arithmetic.push_back(&instruction);
      computed.insert(&instruction);
    } else if (!waits && !follows && (only_computes(instruction) || has_no_late_effect(instruction))) {
      before.push_back(&instruction);
    } else {
      after.push_back(&instruction);
      late.insert(&instruction);
      has_late_writes |= !instruction.has_any(pure | reports);
    }
    return true;
  }

  std::vector<Instruction*> before, arithmetic, after;

 private:
  bool has_no_late_effect(const Instruction& instruction) const {
    return after.empty() || (instruction.op == Op::load && !has_late_writes);
  }

  const Instructions& indices;
  Instructions computed, late;
  bool has_late_writes = false;
};

}  // namespace

void Outliner::run(Function& function) {
  if (forward_memory(function)) simplify(function);
  hoist_leaves(function);
  uses.clear();
  walk_uses(function.body, [&](const Value* value) { ++uses[value]; });
  outline_in(function, function.body);
}

void Outliner::outline_in(Function& function, Region& region) {
  Instructions indices = find_index_arithmetic(region);
  std::vector<Instruction*> code = std::exchange(region.body, {});
  auto append = [&](std::span<Instruction* const> part) {
    for (Instruction* each : part) {
      each->parent = &region;
      region.body.push_back(each);
    }
  };
  for (auto next = code.begin(); next != code.end();) {
    Stretch stretch(indices);
    auto first = next;
    while (next != code.end() && stretch.take(**next)) ++next;
    if (next == first) ++next;
    if (Instruction* call = call_for(function, stretch.arithmetic)) {
      append(stretch.before);
      append({&call, 1});
      append(stretch.after);
    } else {
      append({first, next});
    }
  }
  for (Instruction* each : region.body)
    for (Region& inner : each->regions) outline_in(function, inner);
}

Instruction* Outliner::call_for(Function& function, std::span<Instruction* const> code) {
  if (code.empty()) return nullptr;
  Function& helper =
      module.add_function(FunctionKind::helper, function.name + "." + std::to_string(helpers.size()));
  Builder b(helper);
  Values inputs, outputs;
  Cloner copy(b, [&](Value* input) {
    inputs.push_back(input);
    Value* argument = helper.add_argument(helper.body, input->type);
    copy.bind(input, argument);
    return argument;
  });
  for (const Instruction* each : code) copy.clone(*each);
  std::unordered_map<const Value*, int> inner_uses;
  walk_uses(helper.body, [&](const Value* value) { ++inner_uses[value]; });
  for (const Instruction* each : code)
    for (Value* result : each->results)
      if (uses[result] > inner_uses[copy(result)]) outputs.push_back(result);
  helper.body.yields = copy(outputs);
  helper.location = function.location;

  size_t length = count_with_callees(helper.body);
  bool pays = !outputs.empty() && count_instructions(helper.body) >=
                                      call_cost + passed_value_cost * (inputs.size() + outputs.size());
  int id = pays ? helpers.emplace(to_string(helper.body), helper.id).first->second : -1;
  if (id != helper.id) module.functions.pop_back();
  if (!pays) return nullptr;
  Instruction* call = function.create(Op::compute);
  call->location = code.front()->location;
  call->operands = inputs;
  call->results = outputs;
  call->immediates = {id, static_cast<int64_t>(length), function.inlining == Inlining::rare ? 1 : 0};
  for (Value* output : outputs) output->definition = call;
  return call;
}

}  // namespace tic::passes
