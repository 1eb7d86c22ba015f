#include "ir/arithmetic.h"
#include "passes/lower/lower.h"
#include "passes/support/support.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t log_words = 1 << 18;

Values as_words(Builder& b, const Values& values) {
  Values words;
  for (Value* value : values) {
    if (value->type.bytes() < 8)
      words.push_back(to_word(b, b.as_integer(value)));
    else
      for (Op half : {Op::low_word, Op::high_word}) words.push_back(b.make(half, i32, {value}));
  }
  return words;
}

void lower_check(Builder& b, const Instruction& check) {
  b.when(b.invert(check.condition()),
         [&] { b.emit(Op::fail, joined({b.word(check.message())}, as_words(b, check.values())), {0}); });
}

void lower_print(Builder& b, const Instruction& print) {
  Values words = as_words(b, print.values());
  int64_t length = 1 + std::ssize(words);
  Value* log = b.field(b.function.module.internal_field(FieldRole::log, 4 + 4 * log_words));
  // A log that is already over its end claims no more, so that the count cannot wrap.
  b.when(Word(b, b.read(i32, log, b.word(0), 0)) <= log_words, [&] {
    Word start(b, b.rmw(Op::add, log, b.word(0), 0, b.word(length)));
    b.when(start < log_words, [&] { b.write(log, start, 4, b.word(print.message())); });
    b.when(start + length <= log_words, [&] {
      for (int k = 0; k < std::ssize(words); ++k) b.write(log, start, 8 + 4 * k, words[k]);
    });
  });
}

}  // namespace

bool lower_messages(Function& function) {
  bool changed = expand_each(function, [](Rewriter& rewriter, Instruction& instruction) {
    if (instruction.op == Op::check) lower_check(rewriter, instruction);
    if (instruction.op == Op::print) lower_print(rewriter, instruction);
    return instruction.op == Op::check || instruction.op == Op::print;
  });
  // `record_failures` has a use for one more word.
  for (const Instruction* failure : find_all(function.body, Op::fail))
    function.module.internal_field(FieldRole::fault, 4 * std::ssize(failure->operands) + 4);
  return changed;
}

}  // namespace tic::passes
