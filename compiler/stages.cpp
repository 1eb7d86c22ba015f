#include "compiler/stages.h"

#include <iostream>

#include "codegen/codegen.h"
#include "compiler/capabilities.h"
#include "compiler/frontend/frontend.h"
#include "compiler/jobs.h"
#include "ir/activity.h"
#include "ir/verifier.h"

namespace tic::compiler {
namespace {

int width_of(const Options& options, const std::string& cpu_variant) {
  std::span<const codegen::CpuVariant> variants = codegen::find_platform(options.triple).variants;
  if (cpu_variant.empty()) return std::ranges::max(variants, {}, &codegen::CpuVariant::width).width;
  std::string names;
  for (const codegen::CpuVariant& variant : variants) {
    if (variant.name == cpu_variant) return variant.width;
    names += std::string(names.empty() ? "" : ", ") + variant.name;
  }
  throw std::runtime_error("there is no CPU variant '" + cpu_variant + "'; give one of " + names);
}

Pipeline whole_pipeline(const Options& options, const std::string& cpu_variant, Program& program) {
  Target target = options.targets.at(0);
  Pipeline whole = common_pipeline(program, options.optimize, options.checkpoint_mebibytes);
  auto append = [&](const Pipeline& part) { whole.insert(whole.end(), part.begin(), part.end()); };
  if (target == Target::cpu) {
    append(cpu_pipeline(options.optimize));
    append(cpu_variant_pipeline(width_of(options, cpu_variant), options.optimize));
    return whole;
  }
  Pipeline own = gpu_pipeline(target, options.optimize);
  // The common passes know nothing of the target.
  own.front().run = [&options, target, run = own.front().run](ir::Module& module) {
    apply_capabilities(options, target, module.settings);
    return run(module);
  };
  append(own);
  append(closing_pipeline(program, target));
  return whole;
}

}  // namespace

bool with_stages(const Options& options, const std::string& cpu_variant,
                 const std::function<bool(Program&, const Pipeline&)>& use) {
  bool succeeded = false;
  run_jobs({[&] {
    Diagnostics diagnostics(DiagnosticFormat::text);
    std::set<std::filesystem::path> inputs;
    std::optional<Program> program = read_program(options, diagnostics, inputs);
    if (!program) return;
    try {
      ir::run_activity("the front end", [&] { ir::verify(*program->module); });
      succeeded = use(*program, whole_pipeline(options, cpu_variant, *program));
    } catch (const ir::SourceError& error) {
      for (const ir::Diagnostic& fault : error.diagnostics)
        std::cerr << to_string(fault, program->module->files) << '\n';
    }
  }});
  return succeeded;
}

}  // namespace tic::compiler
