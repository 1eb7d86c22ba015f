#include "compiler/driver/cpu_parts.h"

#include "compiler/driver/cache.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/parts.h"
#include "compiler/names.h"
#include "ir/clone.h"

namespace tic::compiler {
namespace {

using codegen::HelperForm;

// Less than this takes about a second.
constexpr size_t min_instructions = 2500;
constexpr const char* kernel_symbol = "kernel";

class PartCompiler {
 public:
  PartCompiler(const Options& options, CpuCode& cpu, const LowerVariant& lower)
      : options(options),
        cpu(cpu),
        lower(lower),
        parts(*cpu.module, "tic_" + bundle_identifier(options.bundle_name()) + "_"),
        variants(cpu.platform.variants.size()) {}

  void run() {
    compile_kernels();
    while (compile_imports()) {
    }
    std::vector<std::function<void()>> joins;
    joins.reserve(variants.size());
    for (size_t k = 0; k < variants.size(); ++k) {
      joins.emplace_back([this, k] {
        std::vector<std::string> objects = std::move(variants[k].kernels);
        for (auto& [form, object] : variants[k].helpers) objects.push_back(std::move(object));
        cpu.objects[k] = codegen::join_objects(objects);
      });
    }
    run_jobs(joins);
    cache.prune();
  }

 private:
  struct Objects {
    std::vector<std::string> kernels;
    std::map<HelperForm, std::string> helpers;
  };

  void compile_kernels() {
    std::vector<ir::Function*> kernels = cpu.module->functions_of(ir::FunctionKind::kernel);
    std::deque<Part> of_kernels;
    std::vector<std::function<void()>> jobs;
    for (Objects& objects : variants) objects.kernels.resize(kernels.size());
    for (size_t number = 0; number < kernels.size(); ++number) {
      const Part* part = &of_kernels.emplace_back(parts.of_kernel(*kernels[number]));
      for (size_t k = 0; k < variants.size(); ++k) {
        jobs.emplace_back([this, part, number, k, id = kernels[number]->id] {
          std::map<std::string, std::string> names = part->task_symbols;
          names[kernel_symbol] = cpu.symbols[k].at(id);
          variants[k].kernels[number] =
              codegen::relabel_object(object_of(*part, 1, k), names, part->messages);
        });
      }
    }
    run_jobs(jobs);
  }

  // Returns whether any was missing. Those that it compiles may need more.
  bool compile_imports() {
    std::vector<std::function<void()>> jobs;
    for (size_t k = 0; k < variants.size(); ++k) {
      std::set<HelperForm> wanted;
      for (const std::string& object : variants[k].kernels) wanted.merge(codegen::imports_of(object));
      for (const auto& [form, object] : variants[k].helpers) wanted.merge(codegen::imports_of(object));
      for (const HelperForm& form : wanted) {
        auto [entry, is_new] = variants[k].helpers.try_emplace(form);
        if (is_new)
          jobs.emplace_back([this, entry, k] {
            entry->second = object_of(parts.of_helper(entry->first.name), entry->first.lanes, k);
          });
      }
    }
    run_jobs(jobs);
    return !jobs.empty();
  }

  std::string object_of(const Part& part, int lanes, size_t variant_number) const {
    const codegen::CpuVariant& variant = cpu.platform.variants[variant_number];
    const ir::Function& root = *part.module->functions[0];
    auto compile = [&] {
      std::unique_ptr<ir::Module> module = clone(*part.module);
      int exported = 0;
      if (lanes != 1) {
        ir::Function& form = module->add_function(ir::FunctionKind::helper, root.name);
        form.lanes = lanes;
        exported = form.id;
      }
      lower(*module, variant);
      return codegen::emit_cpu_object(*module, cpu.platform, variant, {{exported, kernel_symbol}},
                                      options.optimize);
    };
    // Remarks come from the passes.
    if (options.remarks) return compile();
    return cache.get_or_make(part.fingerprint + " " + bundle_identifier(options.bundle_name()) + " " +
                                 cpu.platform.name + " " + variant.name + " " + std::to_string(lanes),
                             compile);
  }

  const Options& options;
  CpuCode& cpu;
  const LowerVariant& lower;
  Parts parts;
  Cache cache;
  std::vector<Objects> variants;
};

}  // namespace

bool gains_by_parts(const CpuCode& cpu) {
  size_t instructions = 0;
  for (const auto& function : cpu.module->functions)
    instructions += function ? count_instructions(function->body) : 0;
  return cpu.platform.format == codegen::ObjectFormat::elf && instructions >= min_instructions;
}

void compile_in_parts(const Options& options, CpuCode& cpu, const LowerVariant& lower) {
  PartCompiler(options, cpu, lower).run();
}

}  // namespace tic::compiler
