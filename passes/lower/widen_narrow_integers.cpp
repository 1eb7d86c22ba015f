// First every narrow op is rewritten so that narrow values are only made by truncating a word that already
// fits, and only read by zero-extending. Then they can simply be declared words.
#include <algorithm>

#include "ir/arithmetic.h"
#include "passes/lower/lower.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

bool is_narrow(Type type) { return type == i8 || type == i16; }

Value* widen(Builder& b, Value* value, bool is_signed) {
  if (!is_narrow(value->type)) return value;
  Int word(Word(b, value).resized(i32));
  int spare_bits = 32 - value->type.bits();
  return is_signed ? word << spare_bits >> spare_bits : word;
}

Value* narrow(Builder& b, Value* word, Type type) {
  return is_narrow(type) ? (Word(b, word) & type.all_ones()).resized(type).value() : word;
}

Value* compute(Builder& b, Op op, Type result, Values operands) {
  if (op == Op::second) return operands.back();
  Type source = operands.front()->type, wide = is_narrow(result) ? i32 : result;
  for (Value*& operand : operands) operand = widen(b, operand, has_any(op, is_signed));
  if (has_any(op, shifts)) operands.back() = Word(b, operands.back()) & (source.bits() - 1);
  bool resizes = op == Op::trunc || op == Op::zext || op == Op::sext;
  Value* value = resizes ? b.resize(operands.front(), wide, op == Op::sext) : b.make(op, wide, operands);
  if (op == Op::to_half) return b.resize(value, result, false);
  if (op == Op::ftou) value = min(Word(b, value), result.all_ones());
  if (op == Op::ftos) value = max(min(Int(b, value), result.sign_bit() - 1), 0 - result.sign_bit());
  return narrow(b, value, result);
}

// A narrow value inside its word of memory.
class Subword {
 public:
  Subword(Builder& builder, const Instruction& access, Type type)
      : b(builder), type(type), is_shared(is_in_shared_word(access, b.function.module)) {
    // This counts values and not bytes, of which an array may have 2^32. The index may be negative, and the
    // remainder has the offset's sign, so that their sum cannot overflow.
    int64_t offset = access.offset(), within = offset % 4, in_word = 4 / type.bytes();
    Int index = Int(b, access.index()) + within / type.bytes();
    address = {access.reference(), index >> (type == i8 ? 2 : 1), offset - within};
    shift = (index & (in_word - 1)) << (type == i8 ? 3 : 4);
  }

  Value* read() { return extract(read_word()); }

  void write(Value* value) {
    if (!is_shared) return b.write(address.storage, address.index, address.offset, merge(read_word(), value));
    // Other invocations own the rest of the word. Clearing only the bits that must go keeps a value steady
    // while others store the same one.
    Word cleared = merge(b.word(-1), value);
    for (auto [op, bits] : {std::pair(Op::and_, cleared), std::pair(Op::or_, in_position(value))})
      b.rmw(op, address.storage, address.index, address.offset, bits);
  }

  Value* update(const std::function<Value*(Value*)>& change) {
    return extract(compare_and_swap_loop(b, address, i32,
                                         [&](Value* word) { return merge(word, change(extract(word))); }));
  }

 private:
  Value* read_word() { return b.read(i32, address.storage, address.index, address.offset); }
  Value* extract(Value* word) { return narrow(b, Word(b, word) >> shift, type); }
  Word in_position(Value* value) { return Word(b, widen(b, value, false)) << shift; }
  Word merge(Value* word, Value* value) {
    Word others = word & ~in_position(b.constant(type, type.all_ones()));
    return others | in_position(value);
  }

  Builder& b;
  Type type;
  bool is_shared;
  Address address;
  Value* shift;
};

Value* lower_access(Builder& b, const Instruction& access, bool stores_narrow) {
  Type type = Access(access).type();
  Module& module = b.function.module;
  stores_narrow &= Access(access).storage().op != Op::shared;
  if (access.op == Op::read && stores_narrow && is_in_shared_word(access, module)) {
    Value* word =
        b.make(Op::read_low, i32, {access.reference(), access.index()}, {access.offset(), type.bytes()});
    return b.resize(word, type, false);
  }
  if (access.op == Op::write && is_in_shared_word(access, module)) {
    if (stores_narrow) {
      b.emit(Op::write_low, {access.reference(), access.index(), widen(b, access.value(), false)},
             {access.offset(), type.bytes()});
      return nullptr;
    }
    if (b.function.group_size > 1 && Access(access).storage().op != Op::shared)
      module.remark(
          access.location,
          "without the capability 'narrow_storage', this store to part of a word takes two atomics");
  }
  Subword subword(b, access, type);
  switch (access.op) {
    case Op::read: return subword.read();
    case Op::write: subword.write(access.value()); return nullptr;
    case Op::rmw:
      return subword.update(
          [&](Value* old) { return compute(b, access.combiner(), type, {old, access.value()}); });
    default:
      return subword.update([&](Value* old) {
        return b.select(compute(b, Op::eq, boolean, {old, access.expected()}), access.value(), old);
      });
  }
}

}  // namespace

bool widen_narrow_integers(Function& function) {
  if (function.kind == FunctionKind::plan) return false;
  bool stores_narrow = function.module.target.stores_narrow != 0 && function.may_use(narrow_storage) &&
                       gains_by_narrow_stores(function);
  bool changed = expand_each(function, [&](Rewriter& rewriter, Instruction& instruction) {
    if (std::ranges::none_of(joined(instruction.operands, instruction.results), is_narrow, &Value::type))
      return false;
    if (instruction.has_any(reads | writes))
      rewriter.replace(instruction, {lower_access(rewriter, instruction, stores_narrow)});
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
