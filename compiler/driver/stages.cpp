#include "compiler/driver/stages.h"

#include <iostream>

#include "codegen/codegen.h"
#include "compiler/driver/jobs.h"
#include "compiler/frontend/frontend.h"
#include "compiler/targets/targets.h"
#include "ir/activity.h"
#include "ir/verifier.h"

namespace tic::compiler {
namespace {

ir::VectorUnit vectors_of(const Options& options, const std::string& cpu_variant) {
  std::span<const codegen::CpuVariant> variants = codegen::find_platform(options.triple).variants;
  if (cpu_variant.empty()) return variants.back().vectors;
  std::string names;
  for (const codegen::CpuVariant& variant : variants) {
    if (variant.name == cpu_variant) return variant.vectors;
    names += std::string(names.empty() ? "" : ", ") + variant.name;
  }
  throw std::runtime_error("there is no CPU variant '" + cpu_variant + "'; give one of " + names);
}

// The common passes know nothing of the target, so it does no harm to set it before them.
Pipeline whole_pipeline(const Options& options, const std::string& cpu_variant, ir::Module& module) {
  const TargetRow& row = row_of(options.targets.at(0));
  module.target = traits_for(options, row.target);
  module.target.flushes_subnormals = 0;  // the interpreter has no such mode
  if (row.target == Target::cpu) module.target.vectors = vectors_of(options, cpu_variant);
  if (row.target == Target::c) module.target.vectors = codegen::any_platform.variants[0].vectors;
  Pipeline whole;
  for (PassList list :
       {common_passes, row.passes, runs_on_cpu(row.target) ? cpu_variant_passes : PassList(), row.closing})
    std::ranges::copy(pipeline_of(list, options.optimize), std::back_inserter(whole));
  return whole;
}

}  // namespace

bool with_stages(const Options& options, const std::string& cpu_variant,
                 const std::function<bool(ir::Module&, const Pipeline&)>& use) {
  bool succeeded = false;
  run_jobs({[&] {
    Diagnostics diagnostics(DiagnosticFormat::text);
    std::set<std::filesystem::path> inputs;
    std::unique_ptr<ir::Module> module = read_program(options, diagnostics, inputs);
    if (!module) return;
    try {
      ir::run_activity("the front end", [&] { ir::verify(*module); });
      succeeded = use(*module, whole_pipeline(options, cpu_variant, *module));
    } catch (const ir::SourceError& error) {
      for (const ir::Diagnostic& fault : error.diagnostics)
        std::cerr << to_string(fault, module->files) << '\n';
    }
  }});
  return succeeded;
}

}  // namespace tic::compiler
