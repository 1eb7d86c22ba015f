// A varying value becomes a vector; any other keeps its scalar form, which is its value in lane 0. Code that
// touches memory or loops runs only while some lane is active, so its scalar parts are as safe as before.
#include "passes/cpu/vectorize/widener.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"
#include "passes/analysis/conditions.h"
#include "passes/cpu/vectorize/access_groups.h"
#include "passes/cpu/vectorize/lane_atomics.h"

namespace tic::passes {
using namespace ir;
namespace {

// Pure code up to this length costs less than testing the mask to skip it.
constexpr size_t max_unskipped = 16;
constexpr int max_exit_parts = 3;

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
        has_outcome(lanes.has_outcome),
        at_start(lanes.at_start),
        assumed(shapes.assumptions.begin(), shapes.assumptions.end()),
        copy(b) {}

  Values run(const Values& arguments) {
    copy.bind(body.arguments, arguments);
    size_t words = 0;
    for (const Instruction* failure : find_all(body, Op::fail))
      words = std::max(words, failure->operands.size());
    if (words != 0) failing_words = b.local(static_cast<int64_t>(words + 1) * width * i32.bytes());
    widen(body);
    if (!has_outcome) return vectors(body.yields);
    return joined(vectors({body.yields.begin(), body.yields.end() - 1}), {copy(body.yields.back())});
  }

 private:
  Type wide(Type type) const { return type.with_lanes(width); }
  Value* broadcast(Value* scalar) { return b.make(Op::broadcast, wide(scalar->type), {scalar}); }
  Value* lane_ids() { return b.make(Op::lane_ids, wide(i32), {}); }
  Value* active() { return mask != nullptr ? mask : b.constant(wide(boolean), 1); }
  Value* active_where(Value* condition) {
    return mask != nullptr ? (Truth(b, mask) & condition).value() : condition;
  }
  Value* any(Value* lanes) { return b.make(Op::any_lane, boolean, {lanes}); }

  Value* spread(Value* first, int64_t stride) {
    Value* base = broadcast(first);
    return stride == 0 ? base : (base + Word(b, lane_ids()) * stride).value();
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
    group_accesses(region, shapes, b.function.module, mask != nullptr || left != nullptr, groups);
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

  Value* start_of(const Value* value) const {
    if (at_start == nullptr) return nullptr;
    auto found = at_start->find(value);
    return found != at_start->end() ? found->second : nullptr;
  }

  // A value that needs no computing while the shapes hold, or null.
  Value* shortcut_for(const Instruction& instruction) {
    if (instruction.results.size() != 1) return nullptr;
    LaneShape shape = shapes(instruction.result());
    if (Value* start = start_of(instruction.result()))
      return shape.is_uniform() ? start : (start + Word(b, advance).resized(i32) * shape.stride).value();
    bool chooses = instruction.op == Op::smin || instruction.op == Op::smax || instruction.op == Op::select;
    if (!chooses || shape.varying || !assumed.contains(&instruction)) return nullptr;
    return copy(*std::ranges::find_if(instruction.operands,
                                      [&](const Value* operand) { return !shapes(operand).is_uniform(); }));
  }

  void widen(const Instruction& instruction, Values* left) {
    if (Value* known = shortcut_for(instruction)) return copy.bind(instruction.result(), known);
    switch (instruction.op) {
      case Op::local: return copy.bind(instruction.result(), b.local(instruction.bytes() * width));
      case Op::read:
      case Op::write: return widen_access(instruction);
      case Op::if_: return widen_if(instruction);
      case Op::loop: return widen_loop(instruction);
      case Op::break_if: return widen_exit(instruction, left);
      case Op::prefetch: return;  // a gather has its lanes' loads under way together
      case Op::rarely: return void(copy.clone(instruction));
      case Op::fail: return widen_failure(instruction);
      case Op::compute: return widen_call(instruction);
      case Op::any_lane: return copy.bind(instruction.result(), holds_in_any_lane(instruction.operand()));
      default: break;
    }
    Value* result = instruction.result();
    if (shapes(result).varying)
      copy.bind(result, b.make(instruction.op, wide(result->type), vectors(instruction.operands),
                               instruction.immediates));
    else
      copy.clone(instruction);
  }

  // It names the scalar function until its vectors have been split.
  void widen_call(const Instruction& call) {
    if (call.results.empty() || !shapes(call.result()).varying) {
      copy.clone(call);
      return;
    }
    Instruction& widened = b.emit(Op::compute, joined(vectors(call.operands), {active()}), call.immediates);
    for (const Value* result : call.results)
      copy.bind(result, b.function.add_result(widened, wide(result->type)));
  }

  Value* holds_in_any_lane(Value* condition) {
    return shapes(condition).is_uniform() ? copy(condition) : any(active_where(vector(condition)));
  }

  // The first active lane speaks for all.
  void widen_failure(const Instruction& failure) {
    Values words = failure.operands;
    auto slot = [&](size_t k) { return static_cast<int64_t>(k + 1) * width * i32.bytes(); };
    Value* lane = nullptr;
    for (size_t k = 0; k < words.size(); ++k) {
      if (shapes(words[k]).is_uniform()) {
        words[k] = copy(words[k]);
        continue;
      }
      if (lane == nullptr) lane = first_active_lane();
      b.write(failing_words, b.word(0), slot(k), vector(words[k]));
      words[k] = b.read(i32, failing_words, lane, slot(k));
    }
    b.emit(Op::fail, words, failure.immediates);
  }

  Value* first_active_lane() {
    if (mask == nullptr) return b.word(0);
    b.write(failing_words, b.word(0), 0, b.resize(mask, wide(i32), false));
    return b.loop({b.word(0)}, [&](const Values& lane) {
      b.break_if(Word(b, b.read(i32, failing_words, lane[0], 0)) != 0, lane);
      return Values{Word(b, lane[0]) + 1};
    })[0];
  }

  void widen_access(const Instruction& access) {
    bool is_read = access.op == Op::read, is_private = shapes(access.reference()).varying;
    if (auto group = groups.find(&access); group != groups.end()) {
      if (group->second->leader == &access) widen_group(*group->second);
      return;
    }
    LaneShape shape = shapes(access.index());
    if (!is_private && shape.is_uniform() && (is_read || shapes(access.value()).is_uniform())) {
      copy.clone(access);
      return;
    }
    Value* index = nullptr;
    if (!is_private)
      index = shape.is_consecutive() ? first_index_of(access) : vector(access.index());
    else if (shape.is_uniform())  // The lanes' copies of a local are interleaved scalar by scalar.
      index = Word(b, copy(access.index())) * width;
    else
      index = Word(b, vector(access.index())) * width + lane_ids();
    if (remark && index->type.is_vector()) remark_on_scattered(access, shape);

    int64_t offset = access.offset() * (is_private ? width : 1);
    Values widened{copy(access.reference()), index};
    if (!is_read) widened.push_back(vector(access.value()));
    // All lanes have a local's scalar, and nothing else can touch it.
    if (mask != nullptr && !(is_private && shape.is_uniform()))
      widened.push_back(mask);
    else if (mask != nullptr && !is_read)
      widened.back() =
          b.select(mask, widened.back(), b.read(widened.back()->type, widened[0], index, offset));
    Instruction& result = b.emit(access.op, widened, {offset});
    if (is_read) copy.bind(access.result(), b.function.add_result(result, wide(access.result()->type)));
  }

  // An access that every iteration makes is always in bounds, so its index does not wrap. In 64 bits, the
  // part that does not advance leaves the loop.
  Value* first_index_of(const Instruction& access) {
    Value* index = access.index();
    const Region* region = access.parent;
    while (region != &body && region->owner->op == Op::if_ &&
           region->owner->condition()->made_by(Op::any_lane) != nullptr)
      region = region->owner->parent;
    Value* start = region == &body ? start_of(index) : nullptr;
    return start != nullptr ? (Int(b, start).resized(i64) + advance).value() : copy(index);
  }

  void widen_group(const AccessGroup& group) {
    const Instruction& lowest = *group.members[0];
    bool is_read = lowest.op == Op::read;
    Value* index = lowest.index();
    Values operands{copy(lowest.reference()), group.is_strided ? copy(index) : vector(index), active()};
    Immediates immediates = lowest.immediates;
    if (group.is_strided) immediates.push_back(shapes(index).stride);
    immediates.push_back(0);
    Type type = wide(Access(lowest).type());
    for (const Instruction* member : group.members) {
      immediates.back() |= int64_t{1} << ((member->offset() - lowest.offset()) / type.bytes());
      if (!is_read) operands.push_back(b.bitcast(vector(member->value()), type));
      if (remark && !group.is_strided) remark_on_scattered(*member, shapes(index));
    }
    Op reading = group.is_strided ? Op::read_strided : Op::read_row;
    Op writing = group.is_strided ? Op::write_strided : Op::write_row;
    Instruction& together = b.emit(is_read ? reading : writing, operands, immediates);
    if (!is_read) return;
    for (const Instruction* member : group.members)
      copy.bind(member->result(),
                b.bitcast(b.function.add_result(together, type), wide(member->result()->type)));
  }

  void remark_on_scattered(const Instruction& access, LaneShape shape) {
    std::string cause =
        shape.varying ? "the index does not move evenly from one iteration to the next"
                      : "neighbouring iterations are " + std::to_string(shape.stride) + " scalars apart";
    b.function.module.remark(access.location, (access.op == Op::read ? "gather: " : "scatter: ") + cause);
  }

  Widened widened() {
    return [this](Value* value) { return shapes(value).is_uniform() ? copy(value) : vector(value); };
  }

  void run_lane_by_lane(const std::vector<const Instruction*>& atomics) {
    if (atomics.empty()) return;
    Values results = run_atomics(b, atomics, widened(), mask, width);
    for (size_t k = 0; k < atomics.size(); ++k) copy.bind(atomics[k]->result(), results[k]);
  }

  void widen_if(const Instruction& branch) {
    Value* condition = branch.condition();
    if (shapes(condition).is_uniform()) {
      auto run = [&](const Region& arm) {
        return [&] {
          widen(arm);
          return shaped_for(branch.results, arm.yields);
        };
      };
      return copy.bind(branch.results, b.branch(copy(condition), run(Branch(branch).then()),
                                                run(Branch(branch).otherwise())));
    }
    Value* taken = vector(condition);
    Values yes = widen_under(active_where(taken), Branch(branch).then());
    Values no = widen_under(active_where(b.invert(taken)), Branch(branch).otherwise());
    copy.bind(branch.results, blend(taken, yes, no));
  }

  Values widen_under(Value* lanes, const Region& arm) {
    if (suits_single_lanes(arm, shapes)) {
      b.when(any(lanes), [&] {
        if (is_rare(arm)) b.emit(Op::rarely, {});
        run_in_single_lanes(b, arm, shapes, widened(), lanes);
      });
      return {};
    }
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
    const Region& inner = loop.body();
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
    Value* condition = exit.condition();
    Values results = exit.values();
    if (left == nullptr) return b.break_if(copy(condition), shaped_for(Exit(exit).loop().results, results));
    // After a lone exit, lanes that stay will overwrite what they record here. With several, results often
    // belong to one of them, and lanes that leave by another keep the zeros that they started with.
    bool is_alone = exits_of(Exit(exit).loop()).size() == 1;
    Value* recording = is_alone ? mask : active_where(vector(condition));
    for (size_t k = 0; k < results.size(); ++k)
      if (!results[k]->is(0)) (*left)[k] = b.select(recording, vector(results[k]), (*left)[k]);
    if (!leave_if(condition, true, *left)) return;
    b.break_if(b.invert(any(mask)), *left);
  }

  // Parts of the condition that all lanes share end the loop at once. Returns whether others narrowed the
  // mask.
  bool leave_if(Value* condition, bool truth, const Values& left, int depth = 0) {
    if (shapes(condition).is_uniform()) {
      b.break_if(truth ? copy(condition) : b.invert(copy(condition)), left);
      return false;
    }
    if (Value* opposite = negated(condition)) return leave_if(opposite, !truth, left, depth);
    if (const Instruction* either =
            depth < max_exit_parts ? condition->made_by(truth ? Op::or_ : Op::and_) : nullptr) {
      bool narrows = leave_if(either->left(), truth, left, depth + 1);
      return leave_if(either->right(), truth, left, depth + 1) || narrows;
    }
    mask = active_where(truth ? b.invert(vector(condition)) : vector(condition));
    return true;
  }

  Builder b;
  const Region& body;
  const LaneShapes& shapes;
  int width;
  Value *advance, *mask;
  Value* failing_words = nullptr;  // a local, through which a failure takes one lane of each vector
  bool remark, has_outcome;
  const StartValues* at_start;
  std::unordered_set<const Instruction*> assumed;
  Cloner copy;
  AccessGroups groups;
};

}  // namespace

StartValues compute_start_values(Builder& builder, const Region& body, const LaneShapes& shapes,
                                 Value* start) {
  StartValues found{{body.arguments[0], start}};
  Cloner copy(builder);
  copy.bind(body.arguments[0], start);
  walk(body, [&](const Instruction& each) {
    if (each.results.size() != 1 || !shapes.is_known_on_entry(each.result()) || shapes(each.result()).varying)
      return;
    found[each.result()] = recompute(copy, body, each.result());
  });
  return found;
}

Values widen_body(Builder& builder, const Region& body, const LaneShapes& shapes, Lanes lanes) {
  Value* first = lanes.advance != nullptr ? (lanes.start + Word(builder, lanes.advance).resized(i32)).value()
                                          : lanes.start;
  return Widener(builder, body, shapes, lanes).run({first});
}

void widen_function(const Function& scalar, Function& form) {
  for (const Value* argument : scalar.body.arguments)
    form.add_argument(form.body, argument->type.with_lanes(form.lanes));
  Value* mask = form.add_argument(form.body, boolean.with_lanes(form.lanes));
  form.body.yields = Widener(Builder(form), scalar.body, LaneShapes::of_function(scalar.body),
                             {.width = form.lanes, .mask = mask})
                         .run(form.body.arguments);
}

Value* spill_lanes(Builder& builder, Value* vector) {
  Value* array = builder.local(vector->type.bytes() * vector->type.lanes);
  builder.write(array, builder.word(0), 0, vector);
  return array;
}

}  // namespace tic::passes
