// Counters and lists that all of a parallel loop's iterations draw from. A dry run counts what each iteration
// takes, and the sums of those counts give it what it would have got if all ran in order.
#pragma once

#include "ir/rewriter.h"
#include "passes/exact/dry_run.h"
#include "passes/exact/scratch.h"

namespace tic::passes {

struct TicketPlan {
  std::vector<std::vector<ir::Instruction*>> counters;  // the draws from each
  Instructions needed;                                  // by the dry run
};

// `causes` are the updates and appends whose order would show. Nothing if they cannot be counted ahead.
std::optional<TicketPlan> plan_tickets(const ir::Instruction& loop,
                                       const std::vector<ir::Instruction*>& causes, const ir::Module& module);
// Builds the loop's stand-in.
void deal_tickets(ir::Builder& builder, const ir::Instruction& loop, const TicketPlan& plan,
                  SumScratch& scratch);

}  // namespace tic::passes
