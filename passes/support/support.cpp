#include "passes/support/support.h"

#include <algorithm>

#include "ir/arithmetic.h"
#include "ir/clone.h"

namespace tic::passes {
using namespace ir;

Value* updated_value(Builder& b, const Instruction& atomic, Value* old) {
  if (atomic.op == Op::atomic) return b.apply(atomic.combiner(), old, atomic.value());
  if (atomic.op == Op::store_piece) return atomic.value();
  if (atomic.op == Op::update) return Cloner(b).splice(atomic.body(), {old})[0];
  Word old_bits(b, b.as_integer(old));
  return b.select(old_bits == b.as_integer(atomic.expected()), atomic.value(), old);
}

void make_plain(Rewriter& rewriter, Instruction& atomic) {
  Value* old = rewriter.load(atomic.result()->type, atomic.reference());
  rewriter.store(atomic.reference(), updated_value(rewriter, atomic, old));
  rewriter.replace(atomic, {old});
}

Values repeat_at(Builder& b, const Instruction& access, Value* place) {
  Instruction& copy = Cloner(b).clone(access);
  copy.reference() = place;
  return copy.results;
}

void distribute(Rewriter& rewriter, Instruction& access, Value* tag, int64_t count, bool may_miss,
                const std::function<int64_t(int64_t)>& tag_of, const std::function<Value*(int64_t)>& place) {
  constexpr size_t max_values = 1'500'000;
  if (rewriter.function.value_count() > max_values)
    throw SourceError(access.location ? access.location : rewriter.function.location,
                      "choosing among places at run time makes '" + rewriter.function.name +
                          "' too large; index one Field instead");
  Values results;
  for (const Value* result : access.results)
    results.push_back(rewriter.constant(result->type, may_miss && result->type.is_ref() ? nowhere : 0));
  for (int64_t k = 0; k < count; ++k) {
    auto perform = [&] { return repeat_at(rewriter, access, place(k)); };
    results = count == 1 && !may_miss
                  ? perform()
                  : rewriter.branch(Word(rewriter, tag) == tag_of(k), perform, [&] { return results; });
  }
  rewriter.replace(access, results);
}

Value* compare_and_swap_loop(Builder& builder, Address address, Type type,
                             const std::function<Value*(Value*)>& change) {
  Type bits = integer_of_bytes(type.bytes());
  // In shared memory an exchange that fails costs what a read does, and is no data race.
  Value* first = address.storage->made_by(Op::shared) != nullptr
                     ? builder.constant(bits, 0)
                     : builder.read(bits, address.storage, address.index, address.offset);
  Values old = builder.loop({first}, [&](const Values& expected) {
    Value* desired = builder.bitcast(change(builder.bitcast(expected[0], type)), bits);
    Value* seen = builder.make(Op::rmw_cas, bits, {address.storage, address.index, expected[0], desired},
                               {address.offset});
    builder.break_if(Word(builder, seen) == expected[0], expected);
    return Values{seen};
  });
  return builder.bitcast(old[0], type);
}

bool is_in_shared_word(const Instruction& access, const Module& module) {
  const Instruction& storage = Access(access).storage();
  return Access(access).type().bytes() < 4 && storage.op != Op::local &&
         (storage.op != Op::field || module.fields[storage.id()].role != FieldRole::copies);
}

bool gains_by_narrow_stores(const Function& task) {
  bool has_stores = false, has_atomics = false;
  walk(task.body, [&](const Instruction& each) {
    if (each.has_any(writes) && is_in_shared_word(each, task.module) &&
        Access(each).storage().op != Op::shared)
      (each.op == Op::write ? has_stores : has_atomics) = true;
  });
  return has_stores && !has_atomics;
}

Value* from_word(Builder& builder, Value* word, Type type) {
  if (type.is_bool()) return Word(builder, word) != 0;
  return builder.resize(word, type, false);
}

int64_t reserve_frame(Function& kernel, int64_t bytes) {
  int64_t offset = std::exchange(kernel.frame_size, kernel.frame_size + round_up(bytes, 8));
  Module& module = kernel.module;
  const Field& frame = module.fields[module.internal_field(FieldRole::frame, kernel.frame_size)];
  // The frame lies last in buffer 0, so it can grow after storage has been assigned.
  if (!module.buffers.empty()) module.buffers[0] = frame.placement.base + frame.element_size;
  return offset;
}

Value* frame_of(Builder& builder) {
  return builder.field(builder.function.module.internal_field(FieldRole::frame));
}

bool retype(Function& function, Type from, Type to) {
  bool changed = false;
  auto convert = [&](Value*& value) {
    if (value->type != from) return;
    if (value->is_constant())
      value = function.constant(to, value->bits);
    else
      value->type = to;
    changed = true;
  };
  std::ranges::for_each(function.body.arguments, convert);
  walk(function.body, [&](Instruction& instruction) {
    std::ranges::for_each(instruction.results, convert);
    for (Region& inner : instruction.regions) std::ranges::for_each(inner.arguments, convert);
  });
  walk_uses(function.body, convert);
  if (!changed) return false;
  expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op != Op::bitcast && instruction.op != Op::zext && instruction.op != Op::trunc)
      return false;
    if (instruction.result()->type != instruction.operand()->type) return false;
    rewriter.replace(instruction, instruction.operands);
    return true;
  });
  return true;
}

}  // namespace tic::passes
