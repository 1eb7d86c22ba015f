// The passes that each target runs, in order.
#pragma once

#include <span>
#include <vector>

#include "passes/pass.h"

namespace tic::compiler {

using PassList = std::span<const passes::Pass>;
using Pipeline = std::vector<passes::Pass>;

// The field stage, which all targets share.
extern const PassList common_passes;
// What all CPU variants share, and then each one's own.
extern const PassList cpu_passes, c_passes, cpu_variant_passes;
// C compilers warn of what is unused.
extern const PassList c_closing_passes;
extern const PassList cuda_passes, spirv_passes, glsl_passes;
// For shader text with no sure way to forbid rearranging floats, and no 64-bit types.
extern const PassList loose_text_passes;
// For shaders that may run on Mesa's software drivers.
extern const PassList mesa_closing_passes;
// For those that Microsoft's older compiler may get.
extern const PassList fxc_closing_passes;

// Those of the list that run at this level.
Pipeline pipeline_of(PassList list, bool optimize);

// Every pass that a build can stop after, in order of first use.
Pipeline listed_passes();
// Those, and the ones that only run inside others.
Pipeline all_passes();

}  // namespace tic::compiler
