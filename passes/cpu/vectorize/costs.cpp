#include "passes/cpu/vectorize/costs.h"

#include <algorithm>

#include "passes/cpu/threads/privatize_scatters.h"
#include "passes/cpu/vectorize/access_groups.h"
#include "passes/cpu/vectorize/lane_atomics.h"

namespace tic::passes {
using namespace ir;
namespace {

constexpr double read_cost = 1.5, write_cost = 2.5, costly_cost = 10, atomic_cost = 10, branch_cost = 1;
// A misprediction, for the share of a branch's runs that have one.
constexpr double erratic_cost = 12, erratic_exit_cost = 30;
// For each lane.
constexpr double gather_cost = 5, row_cost = 4, block_cost = 1, scatter_cost = 8, lone_lane_cost = 5,
                 masked_lane_cost = 8;
constexpr double shuffled_member_cost = 5, inner_lanes_start_cost = 40;
// Where only a run can tell. Counts that differ from one iteration to the next tend to be small.
constexpr double uniform_trips = 32, erratic_trips = 12, max_trips = 4096;
// Lanes wait for the one with the most trips.
constexpr double divergence = 2;

bool is_check(const Instruction& branch) {
  const Instruction* test = branch.condition()->definition;
  for (int depth = 0; depth < 4 && test != nullptr && (test->op == Op::xor_ || test->op == Op::and_); ++depth)
    test = test->left()->definition;
  return test != nullptr && (test->op == Op::in_range || test->op == Op::any_lane);
}

bool only_fails(const Region& arm) { return !arm.body.empty() && arm.body.back()->op == Op::fail; }

class Estimate {
 public:
  // A width of 1 is scalar code.
  Estimate(const LaneShapes& shapes, const Module& module, int width)
      : shapes(shapes), module(module), unit(module.target.vectors), width(width) {}

  double of(const Region& region, bool is_masked) {
    if (only_fails(region) || is_rare(region)) return 0;
    if (width > 1) group_accesses(region, shapes, module, is_masked, groups);
    double cost = 0;
    for (const Instruction* each : region.body) cost += of(*each, is_masked);
    return cost;
  }

 private:
  double registers_for(Type type) const {
    return std::max(1.0, static_cast<double>(type.bytes()) * width / (4.0 * static_cast<double>(unit.lanes)));
  }

  double of(const Instruction& each, bool is_masked) {
    if (each.has_any(storage)) return 0;
    if (each.has_any(pure)) return of_arithmetic(each);
    switch (each.op) {
      case Op::read:
      case Op::write: return of_access(each, is_masked);
      case Op::rmw:
      case Op::rmw_cas: return of_atomic(each);
      case Op::if_: return of_branch(each, is_masked);
      case Op::loop: return of_loop(each, is_masked);
      case Op::compute: return each.is_rare() ? branch_cost : static_cast<double>(each.length());
      case Op::parallel_for: return of_inner_lanes(each);
      default: return branch_cost;
    }
  }

  double of_arithmetic(const Instruction& each) const {
    bool is_costly = each.has_any(costly) && !(each.has_any(divides) && each.right()->is_constant());
    double cost = is_costly ? costly_cost : 1;
    if (width == 1 || !shapes(each.result()).varying) return cost;
    // No processor divides vectors of integers.
    if (is_costly && each.has_any(divides)) return (cost + 2) * width;
    return cost * registers_for(each.result()->type);
  }

  double of_access(const Instruction& access, bool is_masked) const {
    bool is_read = access.op == Op::read;
    double plain = is_read ? read_cost : write_cost;
    LaneShape shape = shapes(access.index());
    if (width > 1 && shapes(access.reference()).varying) {
      if (shape.is_uniform()) return plain + 1;
      shape.varying = true;
    }
    if (width == 1 || (shape.is_uniform() && (is_read || shapes(access.value()).is_uniform()))) return plain;
    Type type = Access(access).type();
    bool lacks_mask = is_masked && !unit.masks(type.bytes()) &&
                      !(is_read && shape.is_consecutive() && Access(access).has_margins(module));
    auto group = groups.find(&access);
    if (group != groups.end() && !group->second->is_strided && type.bytes() < 4)
      return 2 + width * gather_cost / static_cast<double>(group->second->members.size());
    if (group != groups.end() && !group->second->is_strided)
      return width *
             (0.5 + (row_cost + (is_masked ? 3 : 0)) / static_cast<double>(group->second->members.size()));
    if (lacks_mask) return width * masked_lane_cost;
    if (is_masked && !is_read) plain = static_cast<double>(unit.masked_store_cost);
    if (shape.is_consecutive()) return plain * registers_for(type);
    if (group != groups.end() && !is_masked && shape.stride >= 4 && type.bytes() == 4)
      return width * block_cost;
    if (group != groups.end())
      return (plain * shape.stride / static_cast<double>(group->second->members.size()) +
              shuffled_member_cost) *
             registers_for(type);
    if (!is_read) return width * scatter_cost;
    if (unit.gathers != 0 && type.bytes() >= 4) return width * gather_cost;
    return width * (is_masked ? masked_lane_cost : lone_lane_cost);
  }

  // Lanes update neighbouring scalars of a private copy together.
  double of_atomic(const Instruction& atomic) const {
    if (is_private_update(atomic, module)) return width * (read_cost + write_cost + (width == 1 ? 1 : 0));
    if (width == 1) return atomic_cost;
    return width * (is_counter_update(atomic, shapes) ? 1 : atomic_cost + 2);
  }

  double of_branch(const Instruction& branch, bool is_masked) {
    bool diverges = !shapes(branch.condition()).is_uniform();
    if (width > 1 && diverges && suits_single_lanes(Branch(branch).then(), shapes))
      return erratic_exit_cost + width * Estimate(shapes, module, 1).of(Branch(branch).then(), false) / 4 +
             of(Branch(branch).otherwise(), true);
    double then = of(Branch(branch).then(), is_masked || diverges);
    double otherwise = of(Branch(branch).otherwise(), is_masked || diverges);
    if (width > 1 && diverges) return 3 * branch_cost + then + otherwise;
    if (is_check(branch) || is_rare(Branch(branch).then())) return branch_cost + std::max(then, otherwise);
    return (diverges ? erratic_cost : branch_cost) + (then + otherwise) / 2;
  }

  double of_loop(const Instruction& loop, bool is_masked) {
    bool diverges = !shapes.exits_together(loop);
    double trips = diverges ? erratic_trips : uniform_trips;
    if (std::optional<Limit> limit = as_counted(loop)) {
      std::optional<int64_t> span = constant_difference(limit->bound, limit->counter.first);
      if (span)
        trips = std::clamp(static_cast<double>(*span) / static_cast<double>(limit->step), 1.0, max_trips);
    }
    double cost = trips * of(loop.body(), is_masked || diverges);
    return diverges ? cost * (width > 1 ? divergence : 1) + erratic_exit_cost : cost;
  }

  double of_inner_lanes(const Instruction& loop) const {
    ParallelLoop inner(loop);
    bool is_erratic = shapes(inner.low(0)) != shapes(inner.high(0)) || shapes(inner.low(0)).varying;
    double trips = is_erratic ? erratic_trips : uniform_trips;
    if (std::optional<int64_t> span = constant_difference(inner.high(0), inner.low(0)))
      trips = std::clamp(static_cast<double>(*span), 1.0, max_trips);
    int lanes = static_cast<int>(unit.lanes);
    double each = vector_cost(loop.body(), LaneShapes::speculated(loop.body(), lanes), module, lanes, false);
    return inner_lanes_start_cost + (is_erratic ? 2 * erratic_exit_cost : 0) + (trips / lanes + 1) * each;
  }

  const LaneShapes& shapes;
  const Module& module;
  const VectorUnit& unit;
  int width;
  AccessGroups groups;
};

}  // namespace

double scalar_cost(const Region& body, const LaneShapes& shapes, const Module& module) {
  return 2 * branch_cost + Estimate(shapes, module, 1).of(body, false);
}

bool beats_scalar(double vector_iteration, double scalar) {
  // Lanes that are far apart also miss the cache more often, which the estimate leaves out.
  constexpr double least_gain = 1.3;
  return vector_iteration * least_gain < scalar;
}

double vector_cost(const Region& body, const LaneShapes& shapes, const Module& module, int width,
                   bool is_masked) {
  return 2 * branch_cost + Estimate(shapes, module, width).of(body, is_masked);
}

}  // namespace tic::passes
