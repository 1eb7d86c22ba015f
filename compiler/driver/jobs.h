// Runs work on threads whose stacks are deep enough for the recursion that long functions cause.
#pragma once

#include <functional>
#include <vector>

namespace tic::compiler {

// Shares the jobs among the cores and waits for all. Rethrows the exception of the first in the list that
// threw.
void run_jobs(const std::vector<std::function<void()>>& jobs);

}  // namespace tic::compiler
