#include "compiler/frontend/builtins/memory_functions.h"

#include "compiler/frontend/bodies/addresses.h"
#include "compiler/frontend/bodies/bits.h"
#include "compiler/frontend/bodies/pointers.h"
#include "compiler/frontend/bodies/subscripts.h"
#include "compiler/frontend/builtins/messages.h"

namespace tic::compiler {
using namespace clang;
using ir::Int;
using ir::Value;
namespace {

// A pointer argument, with the type that it had before it became a `void*`.
struct Operand {
  Operand(Body& body, const Expr* argument)
      : source(without_pointer_casts(argument)),
        size(item_size(body, source->getType())),
        type(source->getType()->getPointeeType()),
        start(pointer(body, source)) {}

  const Expr* source;
  int64_t size;
  QualType type;
  Pointer start;
};

std::optional<int64_t> constant_bytes(const Body& body, const CallExpr& call) {
  Expr::EvalResult result;
  if (!call.getArg(2)->EvaluateAsInt(result, body.unit.ast)) return std::nullopt;
  return result.Val.getInt().getLimitedValue(INT32_MAX);
}

// Calls `visit` with the index of each item that the call's count of bytes covers, and with their number.
void for_each_item(Body& body, const CallExpr& call, const Operand& items,
                   llvm::function_ref<void(Int, Int)> visit) {
  ir::Builder& b = body.b;
  int64_t size = items.size;
  std::optional<int64_t> known = constant_bytes(body, call);
  if (known && *known <= Memory::max_unlooped * size) {
    for (int64_t k = 0; k < *known / size; ++k) visit({b, b.word(k)}, {b, b.word(*known / size)});
    return;
  }
  ir::Word bytes(b, known ? b.word(*known) : index_of(body, call.getArg(2)));
  if (!known && size > 1)
    fail_unless(body, call, bytes % size == 0,
                "a count of bytes that is not constant must cover whole items");
  // One item too many fails as well as billions do.
  Int count(min(bytes / size, ir::Word(b, items.start.length) + 1));
  b.for_range(b.word(0), count, [&](Value* index) { visit({b, index}, count); });
}

Bits bytes_at(Body& body, const Operand& items, int64_t bytes) {
  limit_reinterpreted_bytes(body, bytes);
  Bits bits{{}, items.type};
  for (int64_t k = 0; k * items.size < bytes; ++k)
    bits.objects.push_back(follow(body, *items.source, items.start, body.b.word(k)));
  return bits;
}

// Calls `value_at` for each of the target's scalars, with its offset and type, before it writes any.
void write_bytes(Body& body, const Operand& to, int64_t bytes,
                 llvm::function_ref<Value*(int64_t, ir::Type)> value_at) {
  Bits target = bytes_at(body, to, bytes);
  std::vector<std::pair<int64_t, Value*>> values;
  for (int64_t start = 0; start < bytes; start += to.size) {
    for (auto [offset, type] : body.unit.types.scalars_in(to.type, body.here, 0, bytes - start)) {
      int64_t first = start + offset;
      if (first + type.bytes() <= bytes)
        values.emplace_back(first, value_at(first, type));
      else
        for (; first < bytes; ++first) values.emplace_back(first, value_at(first, ir::i8));
    }
  }
  for (auto [offset, value] : values) write_bits(body, target.after(offset), value);
}

Pointer copy_bytes(Body& body, const CallExpr& call, bool may_overlap) {
  ir::Builder& b = body.b;
  Operand to(body, call.getArg(0)), from(body, call.getArg(1));
  std::optional<int64_t> bytes = constant_bytes(body, call);
  bool are_alike = to.size == from.size && body.unit.types.count_alike(from.type, to.type, body.here) == 1;
  if (are_alike && bytes.value_or(0) % to.size == 0) {
    ir::Truth goes_down(b, b.truth(false));
    if (may_overlap)
      goes_down = Int(b, b.make(ir::Op::apart, ir::i32, {from.start.window, to.start.window})) / to.size +
                      to.start.position >
                  from.start.position;
    for_each_item(body, call, to, [&](Int k, Int count) {
      Int index = select(goes_down, count - 1 - k, k);
      Value* source = follow(body, *from.source, from.start, index);
      body.memory.copy(follow(body, *to.source, to.start, index), source, to.type);
    });
    return to.start;
  }
  if (!bytes)
    body.refuse("a copy between different types needs a constant count of bytes; copy the items in a loop");
  Bits source = bytes_at(body, from, *bytes);
  write_bytes(body, to, *bytes,
              [&](int64_t offset, ir::Type type) { return read_bits(body, source.after(offset), type); });
  return to.start;
}

Pointer set_bytes(Body& body, const CallExpr& call) {
  ir::Builder& b = body.b;
  Operand to(body, call.getArg(0));
  Value* given = index_of(body, call.getArg(1));
  auto repeated = [&](int64_t, ir::Type type) -> Value* {
    ir::Word byte = ir::Word(b, given) & 255;
    if (type.is_ref()) body.refuse("a pointer has no bits in kernels, so it can only be set to zeros");
    if (type.is_bool()) return byte != 0;
    return b.bitcast(byte.resized(ir::integer_of_bytes(type.bytes())) * 0x0101010101010101, type);
  };
  if (int64_t bytes = constant_bytes(body, call).value_or(0); bytes % to.size != 0) {
    write_bytes(body, to, bytes, repeated);
    return to.start;
  }
  for_each_item(body, call, to, [&](Int index, Int) {
    Value* item = follow(body, *to.source, to.start, index);
    if (given->is(0)) return body.memory.zero(item, to.type);
    body.memory.for_each_scalar(
        {item}, to.type, [&](const ir::Values& at, ir::Type type) { b.store(at[0], repeated(0, type)); });
  });
  return to.start;
}

// The difference of the first bytes that differ, unless `so_far` has one.
Int compare_scalars(Body& body, Int so_far, Value* left, Value* right) {
  ir::Builder& b = body.b;
  if (left->type.is_ref()) body.refuse("a pointer has no bits in kernels; compare it with '=='");
  for (int k = 0; k < left->type.bytes(); ++k) {
    auto byte_of = [&](Value* value) {
      ir::Word bits = ir::Word(b, b.as_integer(value)).resized(ir::integer_of_bytes(value->type.bytes()));
      return Int((bits >> 8 * k).resized(ir::i32) & 255);
    };
    Int first = byte_of(left), second = byte_of(right);
    so_far = select(so_far != 0, so_far, first - second);
  }
  return so_far;
}

}  // namespace

Value* compare_bytes(Body& body, const CallExpr& call) {
  ir::Builder& b = body.b;
  Operand left(body, call.getArg(0)), right(body, call.getArg(1));
  if (left.size != right.size || body.unit.types.count_alike(left.type, right.type, body.here) != 1 ||
      constant_bytes(body, call).value_or(0) % left.size != 0)
    body.refuse("'memcmp' compares whole items of one type in kernels");
  Value* result = b.local(ir::i32.bytes());
  b.store(result, b.word(0));
  for_each_item(body, call, left, [&](Int index, Int) {
    ir::Values items{follow(body, *left.source, left.start, index),
                     follow(body, *right.source, right.start, index)};
    body.memory.for_each_scalar(items, left.type, [&](const ir::Values& at, ir::Type type) {
      ir::Values loaded{b.load(ir::i32, result), b.load(type, at[0]), b.load(type, at[1])};
      b.store(result, compare_scalars(body, {b, loaded[0]}, loaded[1], loaded[2]));
    });
  });
  return b.load(ir::i32, result);
}

// A read past the end fails the launch and gives zero, so the loop ends.
Value* count_characters(Body& body, const CallExpr& call) {
  ir::Builder& b = body.b;
  Pointer text = pointer(body, call.getArg(0));
  Value* count = b.loop({b.word(0)}, [&](const ir::Values& so_far) {
    b.break_if(Int(b, b.load(ir::i8, follow(body, *call.getArg(0), text, so_far[0]))) == 0, so_far);
    return ir::Values{Int(b, so_far[0]) + 1};
  })[0];
  return b.resize(count, body.scalar_type(call.getType()), false);
}

std::optional<Pointer> try_memory_function(Body& body, const CallExpr& source) {
  switch (source.getBuiltinCallee()) {
    case Builtin::BIaddressof:
    case Builtin::BI__addressof:
    case Builtin::BI__builtin_addressof: return address_of(body, source.getArg(0));
    case Builtin::BI__builtin_launder: return pointer(body, source.getArg(0));
    case Builtin::BImemcpy:
    case Builtin::BI__builtin_memcpy: return copy_bytes(body, source, false);
    case Builtin::BImemmove:
    case Builtin::BI__builtin_memmove: return copy_bytes(body, source, true);
    case Builtin::BImemset:
    case Builtin::BI__builtin_memset: return set_bytes(body, source);
    default: return std::nullopt;
  }
}

}  // namespace tic::compiler
