// The compiler's part in `tic doctor`.
#pragma once

#include "cli/commands/doctor/doctor.h"

namespace tic::cli {

Toolchain linked_toolchain();

}  // namespace tic::cli
