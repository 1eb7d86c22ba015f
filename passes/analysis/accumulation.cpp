#include "passes/analysis/accumulation.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/views.h"

namespace tic::passes {
using namespace ir;
namespace {

// The op that gathers a carried value's terms, where it has this one.
std::optional<Op> combiner_for(const Instruction& step, const Value* total) {
  Op op = step.op == Op::sub ? Op::add : step.op == Op::fsub ? Op::fadd : step.op;
  bool may_reorder =
      step.result()->type.is_float() ? step.mode == FloatMode::fast : step.result()->type.is_integer();
  if (!may_reorder || !reduction_identity(op, step.result()->type) || (op != step.op && step.left() != total))
    return std::nullopt;
  return op;
}

// Follows a carried value through a trip. It must only have terms combined into it, always by one op.
class Accumulation {
 public:
  Accumulation(const Instruction& loop, size_t position) : totals{Loop(loop).carried()[position]} {
    follow(loop.body());
    for (size_t k = 0; k < Loop(loop).next().size(); ++k)
      holds &= is_total(Loop(loop).next()[k]) == (k == position);
  }

  std::optional<Op> combiner() const { return holds ? found : std::nullopt; }

 private:
  bool is_total(const Value* value) const { return std::ranges::count(totals, value) != 0; }

  void merge(Value* result, const Value* yes, const Value* no) {
    holds &= is_total(yes) == is_total(no);
    if (is_total(yes)) totals.push_back(result);
  }

  void follow(const Region& region) {
    for (const Instruction* each : region.body) {
      if (each->op == Op::if_) {
        for (const Region& arm : each->regions) follow(arm);
        for (size_t k = 0; k < each->results.size(); ++k)
          merge(each->results[k], Branch(*each).then().yields[k], Branch(*each).otherwise().yields[k]);
        continue;
      }
      if (each->op == Op::select) {
        merge(each->result(), each->if_true(), each->if_false());
        continue;
      }
      auto uses =
          std::ranges::count_if(each->operands, [&](const Value* operand) { return is_total(operand); });
      if (uses == 0 || each->op == Op::break_if) continue;
      std::optional<Op> op = uses == 1 && each->has_any(combines)
                                 ? combiner_for(*each, is_total(each->left()) ? each->left() : each->right())
                                 : std::nullopt;
      holds &= op.has_value() && found.value_or(*op) == *op;
      found = op;
      if (op) totals.push_back(each->result());
    }
  }

  Values totals;
  std::optional<Op> found;
  bool holds = true;
};

}  // namespace

std::optional<Op> accumulating_op(const Instruction& loop, size_t position) {
  return Accumulation(loop, position).combiner();
}

}  // namespace tic::passes
