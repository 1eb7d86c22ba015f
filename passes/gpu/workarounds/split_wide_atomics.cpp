#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/analysis/place.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// The op whose updates commute with this one word by word, or `second` if there is none.
Op family_of(const Instruction& atomic, const std::vector<bool>& used) {
  if (atomic.op != Op::rmw || used[atomic.result()->id]) return Op::second;
  Op op = atomic.combiner() == Op::sub ? Op::add : atomic.combiner();
  return op == Op::add || op == Op::and_ || op == Op::or_ || op == Op::xor_ ? op : Op::second;
}

void split(Builder& b, const Instruction& atomic, Op op) {
  Word operand(b, atomic.value());
  if (atomic.combiner() == Op::sub) operand = -operand;
  Word index = Word(b, atomic.index()) * 2;
  auto update = [&](int64_t offset, Value* word) {
    return b.rmw(op, atomic.reference(), index, atomic.offset() + offset, word);
  };
  Word low(b, b.make(Op::low_word, i32, {operand})), high(b, b.make(Op::high_word, i32, {operand}));
  Value* old_low = update(0, low);
  if (op == Op::add) high = high + one_if(old_low + low < low);
  b.when(high != b.identity(op, i32), [&] { update(4, high); });
}

}  // namespace

bool split_wide_atomics(Function& function) {
  std::vector<bool> used = used_values(function);
  using Shared = std::pair<const Instruction*, StorageKey>;
  auto shared_by = [](const Instruction& access) {
    const Instruction* loop = access.enclosing(Op::parallel_for);
    if (loop != nullptr && ParallelLoop(*loop).is_inner()) loop = loop->enclosing(Op::parallel_for);
    return Shared(loop, storage_key(Access(access).storage()));
  };
  // A read between the two halves would see a value that the integer never had.
  std::map<Shared, Op> families;
  walk(function.body, [&](const Instruction& access) {
    if (!access.has_any(reads | writes)) return;
    if (Access(access).type() != i64) return;
    Op family = family_of(access, used);
    if (Op& common = families.emplace(shared_by(access), family).first->second; common != family)
      common = Op::second;
  });
  return expand_each(function, [&](Rewriter& rewriter, Instruction& access) {
    if (!is_atomic_access(access) || access.result()->type != i64) return false;
    Op family = families.at(shared_by(access));
    if (family != Op::second) split(rewriter, access, family);
    return family != Op::second;
  });
}

}  // namespace tic::passes
