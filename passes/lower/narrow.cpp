// First every narrow op is rewritten so that narrow values are only made by truncating a word that already
// fits, and only read by zero-extending. Then they can simply be declared words.
#include <algorithm>

#include "passes/lower/lower.h"
#include "passes/lower/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_narrow(Type type) { return type == i8 || type == i16; }

Value* widen(Builder& b, Value* value, bool is_signed) {
  if (!is_narrow(value->type)) return value;
  Value* word = b.resize(value, i32, false);
  int spare_bits = 32 - value->type.bits();
  return is_signed ? b.apply(Op::ashr, b.apply(Op::shl, word, spare_bits), spare_bits) : word;
}

Value* narrow(Builder& b, Value* word, Type type) {
  return is_narrow(type) ? b.resize(b.apply(Op::and_, word, type.all_ones()), type, false) : word;
}

Value* compute(Builder& b, Op op, Type result, Values operands) {
  if (op == Op::second) return operands[1];
  Type source = operands[0]->type, wide = is_narrow(result) ? i32 : result;
  for (Value*& operand : operands) operand = widen(b, operand, has_any(op, is_signed));
  if (has_any(op, shifts)) operands[1] = b.apply(Op::and_, operands[1], source.bits() - 1);
  bool resizes = op == Op::trunc || op == Op::zext || op == Op::sext;
  Value* value = resizes ? b.resize(operands[0], wide, op == Op::sext) : b.make(op, wide, operands);
  if (op == Op::ftou) value = b.apply(Op::umin, value, result.all_ones());
  if (op == Op::ftos)
    value = b.apply(Op::smax, b.apply(Op::smin, value, result.sign_bit() - 1), 0 - result.sign_bit());
  return narrow(b, value, result);
}

// Whether one invocation owns each word.
bool is_private(const Instruction& storage, const Module& module) {
  return storage.op == Op::local ||
         (storage.op == Op::field && module.fields[storage.immediates[0]].role == FieldRole::copies);
}

// A narrow value inside its word of memory.
class Subword {
 public:
  Subword(Builder& builder, const Instruction& access, Type type) : b(builder), type(type) {
    // This counts values and not bytes, of which an array may have 2^32. The index may be negative, and the
    // remainder has the offset's sign, so that their sum cannot overflow.
    int64_t offset = access.immediates[0], within = offset % 4, in_word = 4 / type.bytes();
    Value* index = b.apply(Op::add, access.operands[1], within / type.bytes());
    address = {access.operands[0], b.apply(Op::ashr, index, type == i8 ? 2 : 1), offset - within};
    shift = b.apply(Op::shl, b.apply(Op::and_, index, in_word - 1), type == i8 ? 3 : 4);
  }

  Value* read() { return extract(read_word()); }

  void write(Value* value) {
    if (is_private(*address.storage->definition, b.function.module))
      return b.write(address.storage, address.index, address.offset, merge(read_word(), value));
    // Other invocations own the rest of the word. Clearing only the bits that must go keeps a value steady
    // while others store the same one.
    Value* cleared = merge(b.word(-1), value);
    for (auto [op, bits] : {std::pair(Op::and_, cleared), std::pair(Op::or_, in_position(value))})
      b.make(Op::rmw, i32, {address.storage, address.index, bits},
             {address.offset, static_cast<int64_t>(op)});
  }

  Value* update(const std::function<Value*(Value*)>& change) {
    return extract(compare_and_swap_loop(b, address, i32,
                                         [&](Value* word) { return merge(word, change(extract(word))); }));
  }

 private:
  Value* read_word() { return b.read(i32, address.storage, address.index, address.offset); }
  Value* extract(Value* word) { return narrow(b, b.apply(Op::lshr, word, shift), type); }
  Value* in_position(Value* value) { return b.apply(Op::shl, widen(b, value, false), shift); }
  Value* merge(Value* word, Value* value) {
    Value* others = b.apply(Op::and_, word, b.invert(in_position(b.constant(type, type.all_ones()))));
    return b.apply(Op::or_, others, in_position(value));
  }

  Builder& b;
  Type type;
  Address address;
  Value* shift;
};

Value* lower_access(Builder& b, const Instruction& access) {
  const Values& operands = access.operands;
  Type type = (access.op == Op::write ? operands[2] : access.result())->type;
  Subword subword(b, access, type);
  switch (access.op) {
    case Op::read: return subword.read();
    case Op::write: subword.write(operands[2]); return nullptr;
    case Op::rmw:
      return subword.update(
          [&](Value* old) { return compute(b, access.immediate_op(1), type, {old, operands[2]}); });
    default:
      return subword.update([&](Value* old) {
        return b.select(compute(b, Op::eq, boolean, {old, operands[2]}), operands[3], old);
      });
  }
}

}  // namespace

bool widen_narrow_integers(Function& function) {
  if (function.kind == FunctionKind::plan) return false;
  bool changed = expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (std::ranges::none_of(joined(instruction.operands, instruction.results), is_narrow, &Value::type))
      return false;
    if (instruction.has_any(reads | writes))
      rewriter.replace(instruction, {lower_access(rewriter, instruction)});
    else if (instruction.has_any(pure) && instruction.op != Op::select)
      rewriter.replace(instruction,
                       {compute(rewriter, instruction.op, instruction.result()->type, instruction.operands)});
    else
      return false;
    return true;
  });
  for (Type type : {i8, i16}) changed |= retype(function, type, i32);
  return changed;
}

}  // namespace tic::passes
