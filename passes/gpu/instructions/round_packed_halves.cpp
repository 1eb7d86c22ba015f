#include "ir/arithmetic.h"
#include "ir/halves.h"
#include "ir/rewriter.h"
#include "ir/uses.h"
#include "passes/gpu/gpu.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int64_t dropped_bits = 13, dropped_mask = (1 << dropped_bits) - 1;

// To the nearest value with an f16's digits, which then converts alike in any rounding mode.
Value* with_half_digits(Builder& b, Value* value) {
  Word bits(b, b.bitcast(value, i32));
  Word is_odd = bits >> dropped_bits & 1;
  return b.bitcast((bits + is_odd + dropped_mask / 2) & ~dropped_mask, f32);
}

}  // namespace

bool round_packed_halves(Function& function) {
  if (!contains_op(function.body, Op::to_half)) return false;
  std::vector<int> uses = count_uses(function);
  for (const Instruction* store : find_all(function.body, Op::write_low))
    if (store->bytes() == 2) --uses[store->value()->id];
  bool changed = false;
  expand_each(function, [&](Rewriter& b, Instruction& conversion) {
    if (conversion.op != Op::to_half || uses[conversion.result()->id] == 0) return false;
    if (half_packed_by(conversion) != nullptr) return false;
    conversion.operand() = with_half_digits(b, conversion.operand());
    changed = true;
    return false;
  });
  return changed;
}

}  // namespace tic::passes
