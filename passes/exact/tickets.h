// Counters and lists that all of a parallel loop's iterations draw from. A dry run counts what each iteration
// takes, and the sums of those counts give it what it would have got if all ran in order.
#pragma once

#include "ir/rewriter.h"
#include "passes/exact/scratch.h"

namespace tic::passes {

// `causes` are the updates and appends whose order would show.
bool can_deal_tickets(const ir::Instruction& loop, const std::vector<ir::Instruction*>& causes,
                      const ir::Module& module);
// Builds the loop's stand-in.
void deal_tickets(ir::Builder& builder, const ir::Instruction& loop,
                  const std::vector<ir::Instruction*>& causes, SumScratch& scratch);

}  // namespace tic::passes
