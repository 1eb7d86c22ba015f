// Appends instructions to a region. It builds exactly what it is told; passes do the folding.
#pragma once

#include <concepts>
#include <functional>
#include <utility>

#include "ir/views.h"

namespace tic::ir {

using Immediates = std::vector<int64_t>;

class Builder {
 public:
  explicit Builder(Function& function) : function(function), region(&function.body) {}

  void insert(Instruction& instruction);
  // An instruction without results, to which the caller may add some.
  Instruction& emit(Op op, Values operands, Immediates immediates = {});
  Value* make(Op op, Type result, Values operands, Immediates immediates = {});
  // For ops whose signature gives the result's type.
  Value* apply(Op op, Value* a);
  Value* apply(Op op, Value* a, Value* b);
  Value* apply(Op op, Value* a, std::integral auto b) { return apply(op, a, constant(a->type, b)); }
  Value* apply(Op op, Value* a, const Size& b) { return apply(op, a, size(b, a->type)); }
  Value* apply_ordered(Op op, Value* a, Value* b, bool swapped) {
    return swapped ? apply(op, b, a) : apply(op, a, b);
  }

  Value* constant(Type type, uint64_t bits) { return function.constant(type, bits); }
  Value* word(int64_t value) { return constant(i32, value); }
  // The size's low bits: a constant, a `setting` or a `size`.
  Value* size(const Size& size, Type type);
  Value* word(const Size& value) { return size(value, i32); }
  Values words(const Sizes& values);
  Value* truth(bool value) { return constant(boolean, value ? 1 : 0); }
  Value* real(Type type, double value) { return constant(type, float_bits(type, value)); }
  Value* identity(Op reduction, Type type);

  Value* select(Value* condition, Value* a, Value* b) { return make(Op::select, a->type, {condition, a, b}); }
  Value* invert(Value* value) { return apply(Op::xor_, value, -1); }
  Value* bitcast(Value* value, Type to) { return value->type == to ? value : make(Op::bitcast, to, {value}); }
  Value* as_integer(Value* value);  // the same bits; a bool stays a bool
  // Converts between integer types, or from bool.
  Value* resize(Value* value, Type to, bool is_signed);

  Value* field(int id) { return make(Op::field, ref, {}, {id}); }
  Value* local(int64_t bytes) { return make(Op::local, ref, {}, {bytes}); }
  Value* element(Value* whole, const Values& indices);
  Value* member(Value* place, int64_t offset);
  Value* item(Value* place, Value* index, int64_t stride, int64_t length) {
    return make(Op::index, ref, {place, index}, {stride, length});
  }
  Value* guarded(Value* place, Value* condition) {
    return condition != nullptr ? make(Op::guard, ref, {place, condition}) : place;
  }
  Value* extent(Value* whole, int64_t axis) { return make(Op::extent, i32, {whole}, {axis}); }
  // These three give the old value.
  Value* update(Type type, Value* place, const std::function<Value*(Value*)>& change);
  Value* atomic(Op combiner, Value* place, Value* value);
  Value* rmw(Op combiner, Value* storage, Value* index, int64_t offset, Value* value);
  Value* load(Type type, Value* place) { return make(Op::load, type, {place}); }
  void store(Value* place, Value* value) { emit(Op::store, {place, value}); }
  Value* read(Type type, Value* storage, Value* index, int64_t offset);
  void write(Value* storage, Value* index, int64_t offset, Value* value);

  // Runs `build` with `inner` as the region that is appended to.
  template <class Build>
  decltype(auto) inside(Region& inner, Build&& build) {
    struct Restore {
      Region*& current;
      Region* outer;
      ~Restore() { current = outer; }
    } restore{region, std::exchange(region, &inner)};
    return build();
  }

  Values branch(Value* condition, const std::function<Values()>& then,
                const std::function<Values()>& otherwise);
  void when(Value* condition, const std::function<void()>& then);
  // `body` takes the loop's arguments and returns their next values.
  Values loop(Values initial, const std::function<Values(const Values&)>& body);
  void break_if(Value* condition, Values results = {});
  // Counts from `low` up to `high`, carrying values from one trip to the next and out.
  Values fold_range(Value* low, Value* high, Values initial,
                    const std::function<Values(Value*, const Values&)>& body);
  void for_range(Value* low, Value* high, const std::function<void(Value*)>& body);

  Function& function;
  Region* region;
  Location location;
  FloatMode mode = FloatMode::fusable;
};

// Runs `build` so that what it emits comes first in the builder's region.
template <class Build>
void prepend(Builder& builder, Build&& build) {
  std::vector<Instruction*>& body = builder.region->body;
  std::vector<Instruction*> rest = std::exchange(body, {});
  build();
  body.insert(body.end(), rest.begin(), rest.end());
}

inline Values joined(Values first, const Values& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Values tail(const Values& values, size_t skipped) { return {values.begin() + skipped, values.end()}; }

}  // namespace tic::ir
