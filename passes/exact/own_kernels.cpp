#include "passes/exact/own_kernels.h"

#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;

Function& add_own_kernel(Module& module, const std::string& name, int words) {
  const std::string bits = std::to_string(32 * words);
  Function& function = module.add_function(FunctionKind::kernel, "tic::" + name);
  if (!module.kernels.empty())
    function.location.file = module.functions[module.kernels[0].function]->location.file;
  module.kernels.push_back(
      {.function = function.id,
       .result = DataType{.name = "uint" + bits + "_t", .size = int64_t{4} * words, .scalar = "u" + bits},
       .is_written = false});
  return function;
}

void store_result(Builder& b, const Values& words) {
  Value* result = b.field(b.function.module.internal_field(FieldRole::result, 4 * std::ssize(words)));
  for (int64_t k = 0; k < std::ssize(words); ++k) b.store(b.member(result, 4 * k), words[k]);
}

Values words_of(Builder& b, Value* scalar) {
  if (scalar->type.bytes() < 8) return {to_word(b, b.as_integer(scalar))};
  return {b.make(Op::low_word, i32, {scalar}), b.make(Op::high_word, i32, {scalar})};
}

}  // namespace tic::passes
