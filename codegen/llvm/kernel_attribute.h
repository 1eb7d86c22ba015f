#pragma once

namespace tic::codegen {

// On an LLVM function, the name of the kernel that it came from, for internal errors.
inline constexpr const char* kernel_attribute = "tic-kernel";

}  // namespace tic::codegen
