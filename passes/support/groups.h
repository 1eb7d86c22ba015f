// What CPU chunks and GPU workgroups have in common when a parallel loop is divided among them.
#pragma once

#include "ir/rewriter.h"

namespace tic::passes {

// On the CPU, each lane takes all of a loop's last axes if they are no longer than this.
constexpr int64_t max_short_axis = 7;

// The number of indices on each axis of a parallel loop, as unsigned words.
ir::Values axis_extents(ir::Builder& builder, const ir::Instruction& loop);

// Of an inner loop of a group. It guesses each extent that is not constant, and stops at a million.
int64_t likely_iterations(const ir::Instruction& loop);

ir::Values reduction_identities(ir::Builder& builder, const ir::Instruction& loop);
ir::Values combine_reductions(ir::Builder& builder, const ir::Instruction& loop, const ir::Values& a,
                              const ir::Values& b);

// A parallel loop with the reductions of `like`. `body` gets the indices and returns the shares.
ir::Values build_parallel_loop(ir::Builder& builder, const ir::Instruction& like, const ir::Values& lows,
                               const ir::Values& highs,
                               const std::function<ir::Values(const ir::Values&)>& body);

// A parallel loop from 0 to the extents. Without any, `body` runs once, in place.
void for_each_index(ir::Builder& builder, const ir::Values& extents,
                    const std::function<void(const ir::Values&)>& body);

// Runs some axes of a parallel loop as serial loops, and gives its totals. `rest` gets an index for each
// axis, which is null for the others, and returns shares.
ir::Values run_axes_in_order(ir::Builder& builder, const ir::Instruction& loop,
                             const std::vector<size_t>& axes,
                             const std::function<ir::Values(const ir::Values&)>& rest);
// Runs all of its axes so, around a copy of its body.
ir::Values run_in_order(ir::Builder& builder, const ir::Instruction& loop);
// Makes serial loops of these inner loops of groups, and drops these `in_groups`.
bool make_serial(ir::Function& function, const std::vector<ir::Instruction*>& chosen);
// The inner loops of a loop over groups, and its `in_groups`.
std::vector<ir::Instruction*> group_parts(const ir::Instruction& loop);

// Values that each group keeps in the frame, of the same types as `like`.
class GroupValues {
 public:
  GroupValues(ir::Builder& builder, const ir::Values& like, int64_t max_groups);

  ir::Values load(ir::Value* group) const;
  void store(ir::Value* group, const ir::Values& values) const;

 private:
  ir::Builder& b;
  std::vector<std::pair<ir::Type, int64_t>> arrays;  // each one's offset
};

// `body` gets the group and the invocation.
void for_groups(ir::Builder& builder, ir::Value* count, int size,
                const std::function<void(ir::Value*, ir::Value*)>& body);
// Replaces a parallel loop's results by the groups' shares, which are the first of their values. They are
// combined in order, so a total needs no atomic and does not depend on timing.
void combine_shares(ir::Rewriter& rewriter, const ir::Instruction& loop, const GroupValues& shares,
                    ir::Value* count);

struct Groups {
  ir::Value* count;
  int64_t max_count;
  int size;  // invocations in each
};

// Replaces a parallel loop by a `for_groups`. `body` gets the group and the invocation, and returns the
// group's share of each reduction, which only invocation 0 needs to have.
void divide_among_groups(ir::Rewriter& rewriter, const ir::Instruction& loop, Groups groups,
                         const std::function<ir::Values(ir::Value*, ir::Value*)>& body);

}  // namespace tic::passes
