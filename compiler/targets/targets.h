// All that the compiler knows of each target.
#pragma once

#include "codegen/codegen.h"
#include "compiler/compiler.h"
#include "compiler/targets/pipelines.h"

namespace tic::compiler {

enum class Emitter : uint8_t { objects, c, ptx, spirv, text, hlsl };

struct TargetRow {
  Target target;
  ir::TargetTraits traits;  // with every feature that some of its devices have
  bool has_64_bits = true;  // doubles, and integers with their atomics
  PassList passes;          // after the common ones
  PassList closing;         // these add messages, so targets take turns
  Emitter emitter;
  codegen::Dialect dialect{};  // of text
  std::string_view extension;  // of a task's own file
};

const TargetRow& row_of(Target target);
// The row's, less the features that are disabled. Those that are enabled are no longer optional.
ir::TargetTraits traits_for(const Options& options, Target target);
bool is_enabled(const Options& options, std::string_view capability);

}  // namespace tic::compiler
