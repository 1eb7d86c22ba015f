// The races that a parallel loop surely has. Dependence analysis says which accesses may meet, and a trial
// then looks for two iterations that do. So a loop without a race has none here, and what cannot be decided
// passes.
//
// docs/safety.md says what is assumed of counts that only a launch can tell.
#pragma once

#include "passes/analysis/races/trial.h"

namespace tic::passes {

struct Race {
  const ir::Instruction *read, *write;
  bool is_one_place;  // in any one iteration
  Numbers reader, writer;
  Numbers element;  // empty if it has no indices, or if they are not plain numbers
};

// At most one for each read.
std::vector<Race> find_races(Ranges& ranges, const ir::Instruction& loop, const ir::Module& module);

}  // namespace tic::passes
