#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

#include "codegen/spirv/writer.h"

namespace tic::codegen {
namespace {

spvtools::MessageConsumer collect_in(std::string& faults) {
  return [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    faults += message;
  };
}

// SPIRV-Tools takes time quadratic in the number of blocks. It only tidies and checks, so a shader with very
// many goes without.
bool has_too_many_blocks(const Words& module) {
  constexpr size_t header_words = 5, max_blocks = 2000;
  size_t blocks = 0;
  for (size_t at = header_words; at < module.size(); at += module[at] >> spv::WordCountShift)
    if ((module[at] & spv::OpCodeMask) == spv::OpLabel) ++blocks;
  return blocks > max_blocks;
}

void validate(const Words& module, spv_target_env environment) {
  if (has_too_many_blocks(module)) return;
  std::string faults;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(collect_in(faults));
  if (!tools.Validate(module)) throw std::logic_error("invalid SPIR-V: " + faults);
}

}  // namespace

Words validate_and_optimize(Words module, bool optimize) {
  if (optimize && !has_too_many_blocks(module)) {
    // The IR's passes have done the rest. These merge what addressing repeats, and the blocks.
    std::string faults;
    spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_1);
    optimizer.SetMessageConsumer(collect_in(faults));
    optimizer.RegisterPass(spvtools::CreateBlockMergePass());
    optimizer.RegisterPass(spvtools::CreateLocalRedundancyEliminationPass());
    optimizer.RegisterPass(spvtools::CreateAggressiveDCEPass());
    optimizer.RegisterPass(spvtools::CreateCompactIdsPass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(true);
    Words optimized;
    if (!optimizer.Run(module.data(), module.size(), &optimized, options))
      throw std::logic_error("SPIR-V optimiser: " + faults);
    module = std::move(optimized);
  }
  validate(module, SPV_ENV_VULKAN_1_1);
  return module;
}

void validate_for_translation(const Words& module) { validate(module, SPV_ENV_UNIVERSAL_1_3); }

}  // namespace tic::codegen
