// The fault record's first word says which failure came first, and the host resets only that. A bad index
// copies it to the record's last word, so the two agree from then until the reset.
#include <set>

#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/lower/lower.h"

namespace tic::passes {
using namespace ir;
namespace {

class Record {
 public:
  explicit Record(Builder& b)
      : b(b),
        id(b.function.module.internal_field(FieldRole::fault)),
        last(b.function.module.fields[id].element_size - 4) {}

  void fail(const Instruction& failure, bool notes_bad_index) {
    Word number = Word(b, in_bundle(failure.index())) + 1;
    auto claim = [&] {
      Word earlier(b, b.make(Op::rmw_cas, i32, {b.field(id), b.word(0), b.word(0), number}, {0}));
      b.when(earlier == 0, [&] {
        Values words = failure.values();
        for (int k = 0; k < std::ssize(words); ++k) b.write(b.field(id), b.word(0), 4 + 4 * k, words[k]);
      });
      return Values{earlier};
    };
    Value* earlier = nullptr;
    // Millions of failures would otherwise pass one cache line from core to core.
    if (b.function.module.target.has_cpu_caches != 0) {
      Word seen = word_at(0);
      earlier = b.branch(seen == 0, claim, [&] { return Values{seen}; })[0];
    } else {
      earlier = claim()[0];
    }
    if (notes_bad_index)
      b.write(b.field(id), b.word(0), last, select(Word(b, earlier) == 0, number, earlier));
  }

  Value* has_strayed() {
    Word first = word_at(0);
    Truth agree = first == word_at(last);
    return agree & (first != 0);
  }

 private:
  Value* in_bundle(Value* message) {
    std::optional<int> table = b.function.module.message_table;
    return table ? b.read(i32, b.make(Op::table, ref, {}, {*table}), message, 0) : message;
  }

  Word word_at(int64_t offset) { return {b, b.read(i32, b.field(id), b.word(0), offset)}; }

  Builder& b;
  int id;
  int64_t last;
};

}  // namespace

bool record_failures(Module& module) {
  std::set<std::string> asking;  // kernels, whose tasks have their names
  for (const auto& function : module.functions)
    if (function && contains_op(function->body, Op::has_strayed)) asking.insert(function->name);
  bool changed = false;
  for (const auto& function : module.functions) {
    changed |= function && expand_each(*function, [&](Rewriter& b, const Instruction& each) {
                 switch (each.op) {
                   case Op::fail:
                     Record(b).fail(each, each.is_bad_index() && asking.contains(function->name));
                     return true;
                   case Op::has_strayed: b.replace(each, {Record(b).has_strayed()}); return true;
                   case Op::in_range: b.replace(each, {Word(b, each.left()) < each.right()}); return true;
                   default: return false;
                 }
               });
  }
  return changed;
}

}  // namespace tic::passes
