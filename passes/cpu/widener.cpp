// A varying value becomes a vector; any other keeps its scalar form, which is its value in lane 0. Code that
// touches memory or loops runs only while some lane is active, so its scalar parts are as safe as before.
#include "passes/cpu/widener.h"

#include <algorithm>

#include "ir/clone.h"
#include "passes/cpu/access_groups.h"
#include "passes/cpu/lane_atomics.h"

namespace tic::passes {
using namespace ir;
namespace {

// Pure code up to this length costs less than testing the mask to skip it.
constexpr size_t max_unskipped = 16;

class Widener {
 public:
  Widener(const Builder& builder, const Region& body, const LaneShapes& shapes, Lanes lanes)
      : b(builder),
        body(body),
        shapes(shapes),
        width(lanes.width),
        advance(lanes.advance),
        mask(lanes.mask),
        remark(lanes.remark),
        copy(b),
        at_start(b) {
    at_start.bind(body.arguments[0], lanes.start);
    copy.bind(body.arguments[0], advance != nullptr
                                     ? b.apply(Op::add, lanes.start, b.resize(advance, i32, false))
                                     : lanes.start);
  }

  Values run() {
    widen(body);
    return vectors(body.yields);
  }

 private:
  Type wide(Type type) const { return type.with_lanes(width); }
  Value* broadcast(Value* scalar) { return b.make(Op::broadcast, wide(scalar->type), {scalar}); }
  Value* lane_ids() { return b.make(Op::lane_ids, wide(i32), {}); }
  Value* active() { return mask != nullptr ? mask : b.constant(wide(boolean), 1); }
  Value* active_where(Value* condition) {
    return mask != nullptr ? b.apply(Op::and_, mask, condition) : condition;
  }
  Value* any(Value* lanes) { return b.make(Op::any_lane, boolean, {lanes}); }

  Value* spread(Value* first, int64_t stride) {
    Value* base = broadcast(first);
    return stride == 0 ? base : b.apply(Op::add, base, b.apply(Op::mul, lane_ids(), stride));
  }

  Value* vector(Value* original) {
    LaneShape shape = shapes(original);
    return shape.varying ? copy(original) : spread(copy(original), shape.stride);
  }

  Values vectors(Values originals) {
    for (Value*& value : originals) value = vector(value);
    return originals;
  }

  // The values in the form, scalar or vector, that their destinations have.
  Values shaped_for(const Values& destinations, Values originals) {
    for (size_t k = 0; k < originals.size(); ++k)
      originals[k] = shapes(destinations[k]).varying ? vector(originals[k]) : copy(originals[k]);
    return originals;
  }

  Values blend(Value* condition, const Values& yes, Values no) {
    for (size_t k = 0; k < no.size(); ++k) no[k] = b.select(condition, yes[k], no[k]);
    return no;
  }

  Values zeros_like(Values originals) {
    for (Value*& value : originals) value = b.constant(wide(value->type), 0);
    return originals;
  }

  // `left` holds the results of the lanes that have left the region's loop, if they leave separately.
  void widen(const Region& region, Values* left = nullptr) {
    std::vector<const Instruction*> atomics;
    group_accesses(region, shapes, groups);
    for (const Instruction* instruction : region.body) {
      bool is_atomic = instruction->op == Op::rmw || instruction->op == Op::rmw_cas;
      // Neighbouring atomics share one loop over the lanes, which must run before anything that could tell.
      auto awaits_atomic = [&](const Value* operand) {
        return std::ranges::count(atomics, operand->definition) != 0;
      };
      if (!(is_atomic || instruction->has_any(pure)) ||
          std::ranges::any_of(instruction->operands, awaits_atomic))
        run_lane_by_lane(std::exchange(atomics, {}));
      b.location = instruction->location;
      b.mode = instruction->mode;
      if (is_atomic)
        atomics.push_back(instruction);
      else
        widen(*instruction, left);
    }
    run_lane_by_lane(atomics);
  }

  void widen(const Instruction& instruction, Values* left) {
    switch (instruction.op) {
      case Op::local: return copy.bind(instruction.result(), b.local(instruction.immediates[0] * width));
      case Op::read:
      case Op::write: return widen_access(instruction);
      case Op::if_: return widen_if(instruction);
      case Op::loop: return widen_loop(instruction);
      case Op::break_if: return widen_exit(instruction, left);
      default: break;
    }
    Value* result = instruction.result();
    if (shapes(result).varying)
      copy.bind(result, b.make(instruction.op, wide(result->type), vectors(instruction.operands),
                               instruction.immediates));
    else
      copy.clone(instruction);
  }

  void widen_access(const Instruction& access) {
    const Values& operands = access.operands;
    bool is_read = access.op == Op::read, is_private = shapes(operands[0]).varying;
    if (auto group = groups.find(&access); group != groups.end()) {
      if (group->second->leader == &access) widen_group(*group->second);
      return;
    }
    LaneShape shape = shapes(operands[1]);
    if (!is_private && shape.is_uniform() && (is_read || shapes(operands[2]).is_uniform())) {
      copy.clone(access);
      return;
    }
    Value* index = nullptr;
    if (!is_private)
      index = shape.is_consecutive() ? first_index_of(access) : vector(operands[1]);
    else if (shape.is_uniform())  // The lanes' copies of a local are interleaved scalar by scalar.
      index = b.apply(Op::mul, copy(operands[1]), width);
    else
      index = b.apply(Op::add, b.apply(Op::mul, vector(operands[1]), width), lane_ids());
    if (remark && index->type.is_vector()) remark_on_scattered(access, shape);

    Values widened{copy(operands[0]), index};
    if (!is_read) widened.push_back(vector(operands[2]));
    if (mask != nullptr) widened.push_back(mask);
    Instruction& result = b.emit(access.op, widened, {access.immediates[0] * (is_private ? width : 1)});
    if (is_read) copy.bind(access.result(), b.function.add_result(result, wide(access.result()->type)));
  }

  // An access that every iteration makes is always in bounds, so its index does not wrap. In 64 bits, the
  // part that does not advance leaves the loop.
  Value* first_index_of(const Instruction& access) {
    Value* index = access.operands[1];
    if (advance == nullptr || access.parent != &body || !shapes.is_known_on_entry(index)) return copy(index);
    return b.apply(Op::add, b.resize(recompute(at_start, body, index), i64, true), advance);
  }

  void widen_group(const AccessGroup& group) {
    const Instruction& lowest = *group.members[0];
    bool is_read = lowest.op == Op::read;
    Value* index = lowest.operands[1];
    Values operands{copy(lowest.operands[0]), group.is_strided ? copy(index) : vector(index), active()};
    Immediates immediates = lowest.immediates;
    Op op = Op::read_pair;
    if (group.is_strided) {
      op = is_read ? Op::read_strided : Op::write_strided;
      int64_t present = 0;
      for (const Instruction* member : group.members) {
        const Value* value = is_read ? member->result() : member->operands[2];
        present |= int64_t{1} << ((member->immediates[0] - lowest.immediates[0]) / value->type.bytes());
        if (!is_read) operands.push_back(vector(member->operands[2]));
      }
      immediates.insert(immediates.end(), {shapes(index).stride, present});
    } else if (remark) {
      for (const Instruction* member : group.members) remark_on_scattered(*member, shapes(index));
    }
    Instruction& together = b.emit(op, operands, immediates);
    if (is_read)
      for (const Instruction* member : group.members)
        copy.bind(member->result(), b.function.add_result(together, wide(member->result()->type)));
  }

  void remark_on_scattered(const Instruction& access, LaneShape shape) {
    std::string cause =
        shape.varying ? "the index does not move evenly from one iteration to the next"
                      : "neighbouring iterations are " + std::to_string(shape.stride) + " scalars apart";
    b.function.module.remark(access.location, (access.op == Op::read ? "gather: " : "scatter: ") + cause);
  }

  void run_lane_by_lane(const std::vector<const Instruction*>& atomics) {
    if (atomics.empty()) return;
    auto widened = [&](Value* value) { return shapes(value).is_uniform() ? copy(value) : vector(value); };
    Values results = run_atomics(b, atomics, widened, mask, width);
    for (size_t k = 0; k < atomics.size(); ++k) copy.bind(atomics[k]->result(), results[k]);
  }

  void widen_if(const Instruction& branch) {
    Value* condition = branch.operands[0];
    if (shapes(condition).is_uniform()) {
      auto arm = [&](int k) {
        return [&, k] {
          widen(branch.regions[k]);
          return shaped_for(branch.results, branch.regions[k].yields);
        };
      };
      return copy.bind(branch.results, b.branch(copy(condition), arm(0), arm(1)));
    }
    Value* taken = vector(condition);
    Values yes = widen_under(active_where(taken), branch.regions[0]);
    Values no = widen_under(active_where(b.invert(taken)), branch.regions[1]);
    copy.bind(branch.results, blend(taken, yes, no));
  }

  Values widen_under(Value* lanes, const Region& arm) {
    auto run_arm = [&] {
      Value* outer = std::exchange(mask, lanes);
      widen(arm);
      mask = outer;
      return vectors(arm.yields);
    };
    bool is_pure = std::ranges::all_of(arm.body, [](const Instruction* each) { return each->has_any(pure); });
    if (is_pure && arm.body.size() <= max_unskipped) return run_arm();
    return b.branch(any(lanes), run_arm, [&] { return zeros_like(arm.yields); });
  }

  // Lanes that have left keep computing, on values that nothing uses; only their memory accesses are masked.
  void widen_loop(const Instruction& loop) {
    const Region& inner = loop.regions[0];
    bool together = shapes.exits_together(loop);
    Values initial = shaped_for(inner.arguments, loop.operands);
    if (!together) initial = joined(joined(initial, {active()}), zeros_like(loop.results));
    Value* outer = mask;
    copy.bind(loop.results, b.loop(initial, [&](const Values& arguments) {
      copy.bind(inner.arguments, arguments);
      if (together) {
        widen(inner);
        return shaped_for(inner.arguments, inner.yields);
      }
      mask = arguments[inner.arguments.size()];
      Values left = tail(arguments, inner.arguments.size() + 1);
      widen(inner, &left);
      return joined(joined(shaped_for(inner.arguments, inner.yields), {mask}), left);
    }));
    mask = outer;
  }

  void widen_exit(const Instruction& exit, Values* left) {
    Value* condition = exit.operands[0];
    Values results = tail(exit.operands, 1);
    if (left == nullptr) return b.break_if(copy(condition), shaped_for(exit.parent->owner->results, results));
    // After a lone exit, lanes that stay will overwrite what they record here. With several, results often
    // belong to one of them, and lanes that leave by another keep the zeros that they started with.
    bool is_alone = exits_of(*exit.parent->owner).size() == 1;
    Value* recording = is_alone ? mask : active_where(vector(condition));
    for (size_t k = 0; k < results.size(); ++k)
      if (!results[k]->is(0)) (*left)[k] = b.select(recording, vector(results[k]), (*left)[k]);
    if (shapes(condition).is_uniform()) return b.break_if(copy(condition), *left);
    mask = active_where(b.invert(vector(condition)));
    b.break_if(b.invert(any(mask)), *left);
  }

  Builder b;
  const Region& body;
  const LaneShapes& shapes;
  int width;
  Value *advance, *mask;
  bool remark;
  Cloner copy, at_start;
  AccessGroups groups;
};

}  // namespace

Values widen_body(Builder& builder, const Region& body, const LaneShapes& shapes, Lanes lanes) {
  return Widener(builder, body, shapes, lanes).run();
}

Value* spill_lanes(Builder& builder, Value* vector) {
  Value* array = builder.local(vector->type.bytes() * vector->type.lanes);
  builder.write(array, builder.word(0), 0, vector);
  return array;
}

}  // namespace tic::passes
