// Sets tic's times beside those of CUDA C++ on the same GPU.
#pragma once

#include <string>
#include <vector>

#include "hardware_check/job.h"

namespace tic::hardware_check {

// The speed-ups over the plain peers, the tuned ones and CUB, and stream's share of a copy's bandwidth. The
// peers may have run on another target's device of the same name. Empty if there is nothing to compare.
std::string compare_with_peers(const std::vector<Result>& results, const Device& device);

}  // namespace tic::hardware_check
