#include "passes/cpu/lane_atomics.h"

#include <algorithm>
#include <bit>
#include <set>

#include "passes/cpu/private_copies.h"
#include "passes/cpu/widener.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t max_window_bytes = 32, min_members = 3, max_members = 8;

// Additions to neighbouring scalars of a private copy, which a lane does as one short vector. It adds zero to
// the scalars between and after them.
struct Window {
  std::vector<const Instruction*> members;  // by rising offset
  Value* amounts = nullptr;                 // a local with all of lane 0's, then lane 1's

  Type scalar() const { return members[0]->result()->type; }
  int64_t slot_of(const Instruction* update) const {
    return (update->immediates[0] - members[0]->immediates[0]) / scalar().bytes();
  }
  int size() const { return static_cast<int>(std::bit_ceil<uint64_t>(slot_of(members.back()) + 1)); }
  bool takes(const Instruction* update) const {
    return slot_of(update) > slot_of(members.back()) &&
           slot_of(update) < std::min(max_members, max_window_bytes / scalar().bytes());
  }
};

std::vector<Window> find_windows(const std::vector<const Instruction*>& atomics, const Module& module) {
  // By the index's id, which unlike its address is the same in every build.
  std::map<std::tuple<uint32_t, Type, Op>, std::vector<const Instruction*>> kinds;
  for (const Instruction* update : atomics)
    if (is_copy_update(*update, module) && update->result()->type.bytes() >= 4)
      kinds[{update->operands[1]->id, update->result()->type, update->immediate_op(1)}].push_back(update);
  std::vector<Window> windows;
  for (auto& [kind, alike] : kinds) {
    std::ranges::sort(alike, {}, [](const Instruction* update) {
      return std::pair(update->immediates[0], update->result()->id);
    });
    for (const Instruction* update : alike) {
      if (update == alike[0] || !windows.back().takes(update)) windows.emplace_back();
      windows.back().members.push_back(update);
    }
  }
  std::erase_if(windows, [](const Window& window) { return std::ssize(window.members) < min_members; });
  return windows;
}

class LaneLoop {
 public:
  LaneLoop(Builder& builder, const std::function<Value*(Value*)>& widened, int width)
      : b(builder), widened(widened), width(width) {}

  Values run(const std::vector<const Instruction*>& atomics, Value* mask) {
    windows = find_windows(atomics, b.function.module);
    std::set<const Instruction*> in_windows;
    for (Window& window : windows) {
      in_windows.insert(window.members.begin(), window.members.end());
      prepare(window);
    }
    for (const Instruction* atomic : atomics) {
      if (in_windows.contains(atomic)) continue;
      singles.push_back(atomic);
      for (Value* operand : atomic->operands) spill(operand);
      old_values[atomic] = b.local(atomic->result()->type.bytes() * width);
    }
    Value* bits = mask != nullptr ? b.make(Op::mask_bits, i32, {mask}) : b.word(-1);
    b.for_range(b.word(0), b.word(width), [&](Value* lane) {
      b.when(b.apply(Op::ne, b.apply(Op::and_, b.apply(Op::lshr, bits, lane), 1), 0),
             [&] { run_lane(lane); });
    });
    Values results;
    for (const Instruction* atomic : atomics) {
      Type type = atomic->result()->type.with_lanes(width);
      // Nothing uses the result of adding to a copy.
      results.push_back(in_windows.contains(atomic) ? b.constant(type, 0)
                                                    : b.read(type, old_values[atomic], b.word(0), 0));
    }
    return results;
  }

 private:
  void spill(Value* original) {
    if (original->type.is_ref() || spilled.contains(original)) return;
    Value* value = widened(original);
    if (value->type.is_vector()) spilled[original] = spill_lanes(b, value);
  }

  void prepare(Window& window) {
    spill(window.members[0]->operands[1]);
    Type type = window.scalar().with_lanes(width);
    Values columns(window.size(), b.constant(type, 0));
    for (const Instruction* update : window.members) {
      Value* amount = widened(update->operands[2]);
      columns[window.slot_of(update)] =
          amount->type.is_vector() ? amount : b.make(Op::broadcast, type, {amount});
    }
    window.amounts = b.local(int64_t{type.bytes()} * width * window.size());
    b.emit(Op::write_strided,
           joined({window.amounts, b.word(0), b.constant(boolean.with_lanes(width), 1)}, columns),
           {0, window.size(), (1 << window.size()) - 1});
  }

  void run_lane(Value* lane) {
    std::map<const Value*, Value*> loaded;
    auto in_lane = [&](Value* original) {
      if (!spilled.contains(original)) return widened(original);
      Value*& value = loaded[original];
      if (value == nullptr) value = b.read(original->type, spilled[original], lane, 0);
      return value;
    };
    for (const Window& window : windows) {
      const Instruction& first = *window.members[0];
      Type type = window.scalar().with_lanes(window.size());
      Value *storage = widened(first.operands[0]), *index = in_lane(first.operands[1]);
      Value* old = b.read(type, storage, index, first.immediates[0]);
      Value* amounts = b.read(type, window.amounts, b.apply(Op::mul, lane, window.size()), 0);
      b.write(storage, index, first.immediates[0], b.apply(first.immediate_op(1), old, amounts));
    }
    for (const Instruction* atomic : singles) {
      Values operands = atomic->operands;
      for (Value*& operand : operands) operand = in_lane(operand);
      b.write(old_values[atomic], lane, 0,
              b.make(atomic->op, atomic->result()->type, operands, atomic->immediates));
    }
  }

  Builder& b;
  const std::function<Value*(Value*)>& widened;
  int width;
  std::vector<Window> windows;
  std::vector<const Instruction*> singles;
  std::map<const Value*, Value*> spilled;
  std::map<const Instruction*, Value*> old_values;
};

}  // namespace

Values run_atomics(Builder& builder, const std::vector<const Instruction*>& atomics,
                   const std::function<Value*(Value*)>& widened, Value* mask, int width) {
  return LaneLoop(builder, widened, width).run(atomics, mask);
}

}  // namespace tic::passes
