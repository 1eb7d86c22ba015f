// Runs a bundle's C in this process, through the system's C compiler.
#pragma once

#include <filesystem>
#include <tic/runtime.hpp>

namespace tic::cli {

// The compiler is $CC, or else cc, with $CFLAGS. The code stays loaded.
runtime::Bundle load_with_c(const std::filesystem::path& folder);

}  // namespace tic::cli
