// Names for what a single operand's name cannot say: the regions and lists of the structured ops, and what
// all accesses have in common. A view of a mutable instruction can change it.
#pragma once

#include <algorithm>

#include "ir/ir.h"

namespace tic::ir {

// An op that reads or writes memory, at either stage.
class Access {
 public:
  explicit Access(const Instruction& instruction) : access(instruction) {}

  // Of the value that is read or written.
  Type type() const {
    if (!access.results.empty()) return access.result()->type;
    return (has_part(access.op, OpPart::members) ? access.operands.back() : access.value())->type;
  }
  // The vectors that an op with `members` reads or writes.
  Values members() const { return access.has_any(reads) ? access.results : access.values(); }
  // Null if all lanes take part.
  Value* mask() const {
    if (!has_part(access.op, OpPart::mask)) return nullptr;
    size_t position = position_of(access.op, OpPart::mask);
    return position < access.operands.size() ? access.operands[position] : nullptr;
  }
  // At the buffer stage, where the reference is always a storage op.
  Instruction& storage() const { return *access.reference()->definition; }
  // Whether it may touch bytes near those of its active lanes, which then lie in the same buffer.
  bool has_margins(const Module& module) const {
    const Instruction* field = access.reference()->made_by(Op::field);
    if (field == nullptr || module.target.margin_bytes == 0) return false;
    FieldRole role = module.fields[field->id()].role;
    return is_declared(role) || role == FieldRole::pool || role == FieldRole::scratch ||
           role == FieldRole::shares;
  }
  // Whether it updates a float in a thread's copy of a field, which lies there with its sign flipped.
  bool is_negated(const Module& module) const {
    const Instruction* field = access.op == Op::rmw ? access.reference()->made_by(Op::field) : nullptr;
    return field != nullptr && module.fields[field->id()].role == FieldRole::copies && type().is_float() &&
           module.target.has_cpu_caches != 0;
  }
  bool is_atomic() const { return access.has_any(reads) && access.has_any(writes); }

 private:
  const Instruction& access;
};

// An op that is `on_texels`, at either stage.
class TexelAccess {
 public:
  explicit TexelAccess(const Instruction& instruction)
      : access(instruction), last(access.operands.begin() + (access.has_any(writes) ? 6 : 2)) {}

  // The four channels that it gives or takes.
  Values color() const { return access.has_any(writes) ? Values(last - 4, last) : access.results; }
  // From x on, and then the layer. At the buffer stage only an image with layers has that.
  Values coordinates() const { return {last, access.operands.end()}; }

 private:
  const Instruction& access;
  Values::const_iterator last;
};

inline bool is_rare(const Region& arm) {
  return std::ranges::count(arm.body, Op::rarely, &Instruction::op) != 0;
}

template <class Viewed>
class Branch {
 public:
  explicit Branch(Viewed& instruction) : branch(instruction) {}

  auto& arm(bool holds) const { return branch.regions[holds ? 0 : 1]; }
  auto& then() const { return arm(true); }
  auto& otherwise() const { return arm(false); }

 private:
  Viewed& branch;
};

// The lists `initial`, `carried` and `next` have one entry for each value that goes from trip to trip.
template <class Viewed>
class Loop {
 public:
  explicit Loop(Viewed& instruction) : loop(instruction) {}

  auto& body() const { return loop.body(); }
  auto& initial() const { return loop.operands; }
  auto& carried() const { return body().arguments; }
  auto& next() const { return body().yields; }
  std::vector<Instruction*> exits() const { return exits_of(loop); }
  std::optional<size_t> position_of(const Value* value) const {
    if (value->argument_of != &body()) return std::nullopt;
    return std::ranges::find(carried(), value) - carried().begin();
  }

 private:
  Viewed& loop;
};

// A `break_if`.
template <class Viewed>
class Exit {
 public:
  explicit Exit(Viewed& instruction) : exit(instruction) {}

  Instruction& loop() const { return *exit.parent->owner; }
  // What the loop gives as its result `k` when it ends here.
  auto& result(size_t k) const { return exit.operands[1 + k]; }

 private:
  Viewed& exit;
};

template <class Viewed>
class ParallelLoop {
 public:
  explicit ParallelLoop(Viewed& instruction) : loop(instruction) {}

  auto& body() const { return loop.body(); }
  size_t rank() const { return loop.operands.size() / 2; }
  // An axis's indices go from `low` up to, but not including, `high`.
  auto& low(size_t axis) const { return loop.operands[axis]; }
  auto& high(size_t axis) const { return loop.operands[rank() + axis]; }
  Values lows() const { return {loop.operands.begin(), loop.operands.begin() + rank()}; }
  Values highs() const { return {loop.operands.begin() + rank(), loop.operands.end()}; }
  auto& indices() const { return body().arguments; }
  // Result `k` combines every iteration's `shares()[k]`.
  auto& shares() const { return body().yields; }
  Op combiner(size_t k) const { return loop.immediate_op(k); }
  // Whether its iterations are groups; whether it is in one; or neither.
  bool has_groups() const { return contains_op(body(), Op::in_groups); }
  bool is_inner() const { return loop.enclosing(Op::parallel_for) != nullptr; }
  bool is_plain() const { return !is_inner() && !has_groups(); }
  // How many indices an axis has, if both its bounds are constant.
  std::optional<int64_t> constant_extent(size_t axis) const {
    if (!low(axis)->is_constant() || !high(axis)->is_constant()) return std::nullopt;
    return std::max<int64_t>(high(axis)->signed_bits() - low(axis)->signed_bits(), 0);
  }

 private:
  Viewed& loop;
};

inline bool is_plain_parallel_loop(const Instruction& instruction) {
  return instruction.op == Op::parallel_for && ParallelLoop(instruction).is_plain();
}

// A `check_fixed`.
class FixedIndices {
 public:
  explicit FixedIndices(const Instruction& instruction)
      : operands(instruction.operands), middle(operands.begin() + std::ssize(operands) / 2) {}

  Values indices() const { return {operands.begin(), middle}; }
  Values extents() const { return {middle, operands.end()}; }

 private:
  const Values& operands;
  Values::const_iterator middle;
};

// A `for_groups`.
class GroupLoop {
 public:
  explicit GroupLoop(const Instruction& instruction) : body(instruction.body()) {}

  Value* group() const { return body.arguments[0]; }
  Value* invocation() const { return body.arguments[1]; }

 private:
  const Region& body;
};

}  // namespace tic::ir
