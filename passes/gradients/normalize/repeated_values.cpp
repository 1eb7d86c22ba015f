// Between two values of `svd` or `sym_eig`, the axes turn at a rate of one over the gap, while what a turn
// does to a matrix that is rebuilt from the parts is proportional to the gap. At a repeated value the product
// is 0 / 0. Its limit is a mixed second derivative: by the turn, and by a split of the values.
//
// The library marks the turn and the split. This step carries both onward from there, and adds the mixed term
// to the derivative of each product, quotient and root in which they meet. No value changes.
#include "ir/arithmetic.h"
#include "passes/gradients/analysis/meetings.h"
#include "passes/gradients/forward/channels.h"
#include "passes/gradients/normalize/normalize.h"
#include "passes/gradients/normalize/reach.h"
#include "passes/gradients/rules.h"
#include "passes/gradients/shadows.h"
#include "passes/support/marks.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* bare(Value* value) {
  while (const Instruction* derive = value->made_by(Op::derive)) value = derive->value();
  return value;
}

class Mixer {
 public:
  Mixer(Builder& b, const Instruction& root, const Meetings& meetings, Scratch& scratch)
      : b(b), root(root), meetings(meetings), scratch(scratch), written(Effects::writes_of(root)) {
    written.differentiates = false;
    walk(root.body(), [&](const Instruction& each) {
      if (each.op == Op::derive && mark_of(*each.derivative()) == Mark::split)
        values[bare(each.value())] = each.result();
      if (each.op != Op::load || !meetings.carried(each.result()).any()) return;
      Place place = accessed_place(each);
      Memory& memory = memories.try_emplace(storage_key(*place.storage()), Memory{place}).first->second;
      memory.parts.insert(part_of(place));
    });
  }

  void copy_all(const std::vector<Instruction*>& body) {
    for (auto& [key, memory] : memories)
      if (key.first != Op::local || !declares(root, *memory.example.root)) add_tables(memory);
    for (const Instruction* each : body) copy(*each);
  }

 private:
  // Storage that holds parts, and the same places for their splits and turns.
  struct Memory {
    Place example;
    std::set<Part> parts = {};
    Scratch::Table splits = nullptr, turns = nullptr;
  };

  void add_tables(Memory& memory) {
    if (memory.example.local() == nullptr && root.enclosing(Op::parallel_for) != nullptr)
      throw SourceError(root.location,
                        "inside a parallel loop, this keeps the parts of svd or sym_eig in a field or an "
                        "array, where their derivative at repeated values is lost; keep them in locals");
    memory.splits = zeroed(b, scratch.add_table(b, memory.example), memory.example, memory.parts);
    memory.turns = zeroed(b, scratch.add_table(b, memory.example), memory.example, memory.parts);
  }

  void copy(const Instruction& instruction) {
    b.location = instruction.location;
    b.mode = instruction.mode;
    if (copy_control(b, cloner, instruction, {&splits, &turns}, [&](const Instruction& each) { copy(each); }))
      return;
    const Instruction& made = cloner.clone(instruction);
    if (instruction.op == Op::local) {
      if (auto found = memories.find(storage_key(instruction)); found != memories.end())
        add_tables(found->second);
    } else if (is_place_access(instruction)) {
      copy_access(instruction, made);
    } else if (instruction.has_any(pure)) {
      if (mark_of(*instruction.result()) == Mark::reach) return measure_reach(instruction);
      Involvement result = meetings.computed(instruction.result());
      if (result.on_values) splits.beside[instruction.result()] = split_of(instruction);
      if (result.axes != 0) turns.beside[instruction.result()] = turn_of(instruction);
      if (meetings.has(instruction)) add_mixed_term(instruction);
    }
  }

  void measure_reach(const Instruction& mark) {
    auto found = values.find(bare(mark.value()));
    if (found == values.end()) return;
    const Value* value = found->second;
    cloner.bind(mark.result(), build_reach(b, cloner, root, written, *value, meetings.factors_from(value)));
  }

  void copy_access(const Instruction& access, const Instruction& made) {
    Place place = accessed_place(access);
    auto found = memories.find(storage_key(*place.storage()));
    bool is_kept = found != memories.end() && place.type.is_float();
    for (Channel* channel : {&splits, &turns}) {
      auto at = [&] {
        return (channel == &splits ? found->second.splits : found->second.turns)(b, accessed_place(made));
      };
      auto stored = [&] {
        Value* value = channel->of(b, access.value());
        return channel == &splits ? stopped(b, value) : value;
      };
      if (access.op == Op::load && channel->carries(access.result()))
        channel->beside[access.result()] = b.load(place.type, at());
      else if (access.has_any(reads))
        channel->beside[access.result()] = b.constant(place.type, 0);
      if (is_kept && access.op == Op::store) b.store(at(), stored());
      if (is_kept && is_sum(access) && channel->carries(access.value()))
        b.atomic(access.combiner(), at(), stored());
    }
  }

  // A tangent like those of forward mode, but as an ordinary value.
  Value* split_of(const Instruction& instruction) {
    const Values& operands = instruction.operands;
    if (mark_of(*instruction.result()) == Mark::split) return cloner(instruction.value());
    if (is_stop(instruction)) return splits.of(b, instruction.value());
    Value* sum = nullptr;
    for (size_t k = 0; k < operands.size(); ++k) {
      if (!has_derivative(instruction, k) || !splits.carries(operands[k])) continue;
      Value* term = times_partial(b, instruction, k, splits.of(b, operands[k]), current);
      // A library function's rule multiplies zero by a slope, whose own slope need not be finite.
      if (instruction.op == Op::fmul)
        term = unless_zero(cloner(k == 0 ? instruction.right() : instruction.left()), term);
      sum = sum != nullptr ? Real(b, sum) + term : term;
    }
    Type type = instruction.result()->type;
    return sum != nullptr ? convert_float(b, sum, type) : b.constant(type, 0);
  }

  // Only the derivative of a turn matters, not its value.
  Value* turn_of(const Instruction& instruction) {
    if (mark_of(*instruction.result()) == Mark::turn) return cloner(instruction.value());
    Values operands = cloner(instruction.operands);
    for (size_t k = 0; k < operands.size(); ++k)
      if (has_derivative(instruction, k))
        operands[k] = derived(b, operands[k], turns.of(b, instruction.operands[k]));
    return b.make(instruction.op, instruction.result()->type, operands);
  }

  void add_mixed_term(const Instruction& instruction) {
    Value* result = cloner(instruction.result());
    Real guide(b, result);
    auto add = [&](Value* split, Value* turn, Value* divisor = nullptr) {
      if (split->is_constant() || turn->is_constant()) return;
      if (divisor != nullptr) split = unless_zero(split, -Real(b, split) / divisor);
      guide = guide + Real(b, stopped(b, split)) * turn;
    };
    Value *own_split = splits.beside.at(instruction.result()),
          *own_turn = turns.beside.at(instruction.result());
    if (instruction.op == Op::fmul) {
      add(splits.of(b, instruction.left()), turns.of(b, instruction.right()));
      add(splits.of(b, instruction.right()), turns.of(b, instruction.left()));
    } else if (instruction.op == Op::fdiv) {
      add(splits.of(b, instruction.right()), own_turn, cloner(instruction.right()));
      add(own_split, turns.of(b, instruction.right()), cloner(instruction.right()));
    } else {
      add(own_split, own_turn, result);
    }
    cloner.bind(instruction.result(), derived(b, result, guide));
  }

  Value* unless_zero(Value* tested, Value* value) {
    Value* zero = b.constant(value->type, 0);
    return b.select(Real(b, tested) == zero, zero, value);
  }

  Builder& b;
  const Instruction& root;
  const Meetings& meetings;
  Scratch& scratch;
  Effects written;
  std::map<const Value*, const Value*> values;  // each singular value or eigenvalue, with its derivative
  Cloner cloner{b};
  Current current = [this](Value* value) { return cloner(value); };
  Channel splits{[this](const Value* value) { return meetings.carried(value).on_values; }};
  Channel turns{[this](const Value* value) { return meetings.carried(value).axes != 0; }};
  std::map<StorageKey, Memory> memories;
};

}  // namespace

bool add_terms_of_repeated_values(Function& kernel, Instruction& root, Scratch& scratch) {
  Region& region = root.body();
  if (find_marks(region, Mark::split).empty()) return false;
  Meetings meetings(region);
  if (meetings.empty()) return false;
  Builder b(kernel);
  b.region = &region;
  b.location = root.location;
  Mixer mixer(b, root, meetings, scratch);
  mixer.copy_all(std::exchange(region.body, {}));
  return true;
}

}  // namespace tic::passes
