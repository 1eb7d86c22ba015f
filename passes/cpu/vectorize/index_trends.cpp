#include "passes/cpu/vectorize/index_trends.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "ir/views.h"
#include "passes/analysis/induction.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr int max_depth = 48;
constexpr double tolerance = 0.05;

struct Motion {
  // For each lane. Where a sum has several moving parts, the slowest: the others step from row to row.
  std::optional<double> slope;
  bool has_data = false;
};

class Tracer {
 public:
  Motion of(const Value* value, int depth = 0) {
    if (!value->type.is_vector() || value->is_constant()) return {};
    if (depth == max_depth) return {.has_data = true};
    if (auto found = known.find(value); found != known.end()) return found->second;
    return known[value] = trace(value, depth + 1);
  }

 private:
  static Motion either(Motion a, Motion b) {
    if (!a.slope || (b.slope && std::abs(*b.slope) < std::abs(*a.slope))) a.slope = b.slope;
    return {a.slope, a.has_data || b.has_data};
  }

  Motion trace(const Value* value, int depth) {
    const Instruction* source = value->definition;
    if (source == nullptr) {
      Loop loop(*value->argument_of->owner);
      return either(of(loop.initial()[carried_position(value)], depth), {.has_data = true});
    }
    if (source->op == Op::if_) {
      size_t position = std::ranges::find(source->results, value) - source->results.begin();
      return either(of(Branch(*source).then().yields[position], depth),
                    of(Branch(*source).otherwise().yields[position], depth));
    }
    if (!source->has_any(pure)) return {.has_data = true};
    if (source->op == Op::lane_ids) return {.slope = 1};
    Motion motion;
    for (const Value* operand : source->operands)
      if (!operand->type.is_bool()) motion = either(motion, of(operand, depth));
    return scaled(*source, motion);
  }

  // A factor that only a run can tell is taken to be about 1.
  static Motion scaled(const Instruction& source, Motion motion) {
    if (source.op == Op::xor_) return {.has_data = true};
    if (!motion.slope || !source.has_any(combines) || !source.right()->is_constant()) return motion;
    const Value* by = source.right();
    double factor =
        by->type.is_float() ? float_value(by->type, by->bits) : static_cast<double>(by->signed_bits());
    if (source.has_any(shifts)) factor = std::ldexp(1, static_cast<int>(by->bits % 64));
    if (source.op == Op::mul || source.op == Op::fmul || source.op == Op::shl) *motion.slope *= factor;
    if (source.op == Op::sdiv || source.op == Op::udiv || source.op == Op::fdiv || source.op == Op::lshr ||
        source.op == Op::ashr)
      *motion.slope /= factor;
    return motion;
  }

  std::unordered_map<const Value*, Motion> known;
};

}  // namespace

Trend trend_of(const Value* indices) {
  auto [slope, has_data] = Tracer().of(indices);
  if (!slope || !(std::abs(*slope) < 1 + tolerance)) return Trend::erratic;
  return has_data && *slope > 1 - tolerance ? Trend::displaced : Trend::smooth;
}

}  // namespace tic::passes
