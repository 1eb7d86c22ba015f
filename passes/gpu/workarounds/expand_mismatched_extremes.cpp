#include "ir/arithmetic.h"
#include "ir/rewriter.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

// Memory is declared as unsigned words, and as signed 64-bit integers.
bool is_mismatched(const Instruction& atomic) {
  Op op = atomic.combiner();
  return atomic.result()->type == i64 ? op == Op::umin || op == Op::umax : op == Op::smin || op == Op::smax;
}

// It retries only while the value would still win, so contention soon ends. The first guess is the value
// itself, which makes the first exchange an atomic read.
Value* by_exchange(Builder& b, const Instruction& atomic) {
  Value* value = atomic.value();
  return b.loop({value}, [&](const Values& guess) {
    Word seen(b, b.make(Op::rmw_cas, value->type, {atomic.reference(), atomic.index(), guess[0], value},
                        {atomic.offset()}));
    Truth has_stored = seen == guess[0];
    b.break_if(has_stored | (seen == b.apply(atomic.combiner(), seen, value)), {seen});
    return Values{seen};
  })[0];
}

}  // namespace

bool expand_mismatched_extremes(Function& function) {
  return expand_each(function, [](Rewriter& b, Instruction& atomic) {
    if (atomic.op != Op::rmw || !is_mismatched(atomic)) return false;
    b.replace(atomic, {by_exchange(b, atomic)});
    return true;
  });
}

}  // namespace tic::passes
