#include "ir/rewriter.h"
#include "passes/storage/storage.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

Size size_named(const Instruction& use, const Module& module) {
  if (use.op == Op::size) return module.sizes[use.id()];
  const Setting& setting = module.settings[use.id()];
  return Size::setting(static_cast<int>(use.id()), setting.type, setting.default_bits);
}

// Where the caller's part of the block has the size already, as it has an array's extent.
std::optional<int64_t> argument_offset(const Size& size) {
  const Formula* narrow = size.formula()->op == Op::sext ? size.formula()->operands[0].formula() : nullptr;
  return narrow != nullptr && narrow->op == Op::argument && narrow->type == i32
             ? std::optional(narrow->immediate)
             : std::nullopt;
}

int64_t append_argument(Function& form, const Size& size, Type type) {
  Function& kernel = *form.module.functions[form.image_form_of.value_or(form.id)];
  for (const Setup::Passed& known : kernel.setup.passed)
    if (known.size == size && known.type == type) return known.offset;
  int64_t offset = round_up(kernel.argument_size, type.bytes());
  kernel.passed_size += offset + type.bytes() - kernel.argument_size;
  kernel.argument_size = offset + type.bytes();
  kernel.setup.passed.push_back({size, type, offset});
  return offset;
}

// Only a kernel's outermost code may read its arguments.
Value* pass(Builder& b, const Size& size, Type type) {
  std::optional<int64_t> given = argument_offset(size);
  Type stored = given ? i32 : type.is_bool() ? i8 : type;
  int64_t offset = given ? *given : append_argument(b.function, size, stored);
  Value* value = nullptr;
  b.inside(b.function.body, [&] {
    prepend(b, [&] { value = from_word(b, b.make(Op::argument, stored, {}, {offset}), type); });
  });
  return value;
}

}  // namespace

bool pass_sizes(Function& function) {
  std::map<std::pair<const Formula*, Type>, Value*> passed;
  return expand_each(function, [&](Rewriter& rewriter, Instruction& use) {
    if (use.op != Op::setting && use.op != Op::size) return false;
    Size size = size_named(use, function.module);
    Value*& value = passed[{size.formula(), use.result()->type}];
    if (value == nullptr) value = pass(rewriter, size, use.result()->type);
    rewriter.replace(use, {value});
    return true;
  });
}

}  // namespace tic::passes
