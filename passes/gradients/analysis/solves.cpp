#include "passes/gradients/analysis/refusals.h"
#include "passes/support/marks.h"

namespace tic::passes {
using namespace ir;

void check_solves(const Instruction& root, const Activity& activity) {
  for (const Instruction* step : find_marks(root.body(), Mark::solved))
    if (activity.is_varied(step->value()) && activity.influences().contains(step->result()))
      throw SourceError(
          step->location,
          "the derivative of a solver's iterations is not that of the solution; solve outside the "
          "function, and solve once more for the gradient");
}

}  // namespace tic::passes
