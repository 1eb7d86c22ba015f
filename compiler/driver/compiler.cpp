#include "compiler/compiler.h"

#include <algorithm>
#include <deque>
#include <iostream>
#include <mutex>

#include "compiler/bundle/bundle.h"
#include "compiler/driver/cpu_parts.h"
#include "compiler/driver/crashes.h"
#include "compiler/driver/depfile.h"
#include "compiler/driver/jobs.h"
#include "compiler/frontend/frontend.h"
#include "compiler/host/host.h"
#include "compiler/names.h"
#include "compiler/targets/capabilities.h"
#include "compiler/targets/targets.h"

#include "ir/activity.h"
#include "ir/clone.h"
#include "ir/text/text.h"
#include "ir/verifier.h"
#include "passes/gpu/grids/costs.h"

namespace tic::compiler {
namespace {

constexpr const char* front_end = "frontend";

// A C identifier. The kernel's number keeps apart names that differ only in punctuation, and the last number
// keeps bundle a_b's kernel c apart from bundle a's kernel b_c.
std::string symbol_name(const Options& options, const ir::Function& kernel,
                        const codegen::CpuVariant& variant) {
  std::string bundle = bundle_identifier(options.bundle_name());
  std::string name = "tic_" + bundle + "_" + kernel.name + "_" + std::to_string(kernel.id) + "_" +
                     variant.name + "_" + std::to_string(bundle.size());
  std::ranges::replace_if(name, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '_');
  return name;
}

// Lowering for these adds 64-bit values, which are not the program's own.
bool is_addressed_with_64_bits(Target target) { return row_of(target).traits.tree_bytes > INT32_MAX; }

void refuse_read_backs(const ir::Module& module) {
  std::set<ir::Diagnostic> faults;
  for (const ir::Function* plan : module.functions_of(ir::FunctionKind::plan))
    for (const ir::Instruction* wait : find_all(plan->body, ir::Op::read_back))
      faults.insert({ir::Severity::error, wait->location ? wait->location : plan->location,
                     "kernel '" + plan->name +
                         "' would make the host wait for the device, which --no-readback forbids: " +
                         "device data decides whether this loop goes on; loop a fixed number of times, and "
                         "put that condition in an 'if' around the body"});
  if (!faults.empty()) throw ir::SourceError({faults.begin(), faults.end()});
}

// What one thread has to tell the user, kept so that it can be printed in a fixed order.
struct Report {
  std::string name, ir_text;
  std::vector<ir::Diagnostic> remarks;
};

class Compilation {
 public:
  Compilation(const Options& options, ir::Module& program, bool wants_objects)
      : options(options), program(program), wants_objects(wants_objects) {}

  // Prints what was asked for and any faults in the source. Returns whether there was none.
  bool run(Diagnostics& diagnostics) {
    std::vector<ir::Diagnostic> faults;
    try {
      lower();
    } catch (const ir::SourceError& error) {
      faults = error.diagnostics;
    }
    std::set<ir::Diagnostic> remarks;
    for (const Report& report : reports) {
      std::cout << report.ir_text;
      for (ir::Diagnostic remark : report.remarks) {
        remark.text += report.name.empty() ? "" : " [" + report.name + "]";
        if (options.remarks && remark.location) remarks.insert(remark);
      }
    }
    auto tell = [&](const ir::Diagnostic& diagnostic) {
      constexpr const char* severities[] = {"error", "note", "remark"};
      const auto [file, line, column] = diagnostic.location;
      diagnostics.add({severities[static_cast<int>(diagnostic.severity)], diagnostic.text,
                       line != 0 ? program.files.at(file) : options.source.string(), line, column});
    };
    std::ranges::for_each(remarks, tell);
    std::ranges::for_each(faults, tell);
    return faults.empty();
  }

  Files bundle() {
    if (cpu.module) cpu.library = codegen::link_shared_library(cpu.platform, cpu.objects, cpu.all_symbols());
    return assemble_bundle(options, program, code);
  }

 private:
  bool wants(Target target) const { return std::ranges::count(options.targets, target) != 0; }
  Report& new_report(std::string name) { return reports.emplace_back(Report{std::move(name)}); }

  void lower() {
    cpu.platform = codegen::find_platform(options.triple);
    std::span<const codegen::CpuVariant>& variants = cpu.platform.variants;
    auto only = std::ranges::find(variants, options.only_cpu_variant, &codegen::CpuVariant::name);
    if (only != variants.end()) variants = {only, 1};
    for (Target target : options.targets)
      program.options.wants_images |= traits_for(options, target).has_images;
    Report& shared = new_report("");
    ir::run_activity("the front end", [&] { ir::verify(program); });
    print_after(front_end, program, shared);
    apply(common_passes, program, shared);
    for (Target target : options.targets)
      if (is_addressed_with_64_bits(target)) refuse_missing_capabilities(options, target, program);
    std::vector<std::function<void()>> lowerings, closings, emissions;
    if (wants(Target::cpu)) {
      lower_for_threads(Target::cpu, cpu, new_report("cpu"));
      variant_modules.resize(variants.size());
      if (wants_objects && !options.print_ir && gains_by_parts(cpu)) {
        emissions.emplace_back([this, report = &new_report("cpu")] { compile_parts(*report); });
      } else {
        for (size_t k = 0; k < variants.size(); ++k) {
          lowerings.emplace_back([this, k, report = &new_report("cpu")] {
            lower_variant(*(variant_modules[k] = clone(*cpu.module)), cpu.platform.variants[k], *report);
          });
          if (wants_objects) emissions.emplace_back([this, k] { emit_variant(k); });
        }
      }
    }
    if (wants(Target::c)) lowerings.emplace_back([this, report = &new_report("c")] { write_c(*report); });
    for (Target target : std::set(options.targets.begin(), options.targets.end())) {
      if (runs_on_cpu(target)) continue;
      Report* report = &new_report(std::string(name_of(target)));
      GpuCode* gpu = &code.gpus[target];
      lowerings.emplace_back([this, target, gpu, report] { lower_gpu(target, *gpu, *report); });
      closings.emplace_back([this, target, gpu, report] { close_gpu(target, *gpu, *report); });
      emissions.emplace_back([this, target, gpu] { emit_gpu(target, *gpu); });
    }
    // Only lowering refuses a program, and one target's refusal should not wait for another's slow emitter.
    run_jobs(lowerings);
    for (const auto& close : closings) close();
    run_jobs(emissions);
  }

  void print_after(std::string_view pass, const ir::Module& module, Report& report,
                   std::string_view variant = "") const {
    if (options.print_ir != pass && (options.print_ir != "all" || pass.empty())) return;
    std::string heading = "// " + (pass.empty() ? "as emitted" : "after " + std::string(pass));
    for (std::string_view part : {std::string_view(report.name), variant})
      if (!part.empty()) heading += ", " + std::string(part);
    report.ir_text += heading + "\n" + to_string(module) + "\n";
  }

  void apply(PassList list, ir::Module& module, Report& report, std::string_view variant = "") const {
    for (const passes::Pass& pass : pipeline_of(list, options.optimize)) {
      passes::run_pass(module, pass);
      print_after(pass.name, module, report, variant);
    }
    std::ranges::move(std::exchange(module.remarks, {}), std::back_inserter(report.remarks));
  }

  void lower_for_threads(Target target, CpuCode& own, Report& report) const {
    std::span<const codegen::CpuVariant> variants = own.platform.variants;
    own.module = clone(program);
    own.module->target = traits_for(options, target);
    apply(row_of(target).passes, *own.module, report);
    own.symbols.resize(variants.size());
    own.objects.resize(variants.size());
    for (size_t k = 0; k < variants.size(); ++k)
      for (const ir::Function* kernel : own.module->functions_of(ir::FunctionKind::kernel))
        own.symbols[k][kernel->id] = symbol_name(options, *kernel, variants[k]);
  }

  void write_c(Report& report) {
    code.c.platform = codegen::any_platform;
    lower_for_threads(Target::c, code.c, report);
    std::unique_ptr<ir::Module> module = clone(*code.c.module);
    lower_variant(*module, code.c.platform.variants[0], report);
    apply(row_of(Target::c).closing, *module, report);
    code.c.objects[0] = codegen::emit_c(*module, code.c.symbols[0]);
  }

  void lower_variant(ir::Module& module, const codegen::CpuVariant& variant, Report& report) const {
    module.target.vectors = variant.vectors;
    apply(cpu_variant_passes, module, report, variant.name);
    print_after("", module, report, variant.name);
  }

  void compile_parts(Report& report) {
    std::mutex reporting;
    compile_in_parts(options, cpu, [&](ir::Module& part, const codegen::CpuVariant& variant) {
      Report own;
      lower_variant(part, variant, own);
      std::scoped_lock lock(reporting);
      std::ranges::move(own.remarks, std::back_inserter(report.remarks));
    });
  }

  void emit_variant(size_t number) {
    std::unique_ptr<ir::Module> module = std::move(variant_modules[number]);
    cpu.objects[number] = codegen::emit_cpu_object(*module, cpu.platform, cpu.platform.variants[number],
                                                   cpu.symbols[number], options.optimize);
  }

  void lower_gpu(Target target, GpuCode& gpu, Report& report) const {
    gpu.module = clone(program);
    ir::Module& module = *gpu.module;
    module.target = traits_for(options, target);
    apply(row_of(target).passes, module, report);
    gpu.work = passes::estimate_dispatches(module);
    if (!options.allows_readback) refuse_read_backs(module);
    if (!is_addressed_with_64_bits(target)) refuse_missing_capabilities(options, target, module);
  }

  void close_gpu(Target target, GpuCode& gpu, Report& report) {
    gpu.module->messages = std::move(program.messages);
    apply(row_of(target).closing, *gpu.module, report);
    program.messages = gpu.module->messages;
    print_after("", *gpu.module, report);
  }

  void emit_gpu(Target target, GpuCode& gpu) const {
    const TargetRow& row = row_of(target);
    if (row.emitter == Emitter::ptx) return emit_cuda(gpu);
    for (const ir::Function* task : gpu.module->functions_of(ir::FunctionKind::task))
      gpu.shaders[task->id] = row.emitter == Emitter::spirv ? codegen::emit_spirv(*task, options.optimize)
                              : row.emitter == Emitter::hlsl
                                  ? codegen::emit_hlsl(*task)
                                  : codegen::emit_source(*task, row.dialect, options.optimize);
    if (row.emitter != Emitter::hlsl || options.shader_compiler.empty() || !wants_objects) return;
    for (auto& [task, shader] : gpu.shaders)
      shader.bytecode = codegen::compile_hlsl(options.shader_compiler, shader.code);
  }

  void emit_cuda(GpuCode& gpu) const {
    if (!wants_objects) return;
    codegen::PtxModule ptx = codegen::emit_ptx(*gpu.module, options.optimize);
    gpu.ptx = std::move(ptx.text);
    gpu.shaders = std::move(ptx.shaders);
    for (int architecture : options.cuda_architectures)
      gpu.cubins[architecture] = codegen::assemble_cubin(gpu.ptx, architecture);
  }

  const Options& options;
  ir::Module& program;  // as far as all targets share it
  bool wants_objects;
  std::deque<Report> reports;
  Code code;
  CpuCode& cpu = code.cpu;
  std::vector<std::unique_ptr<ir::Module>> variant_modules;  // between lowering and emission
};

// Without a folder it only checks.
bool compile(const Options& options, const std::filesystem::path* folder,
             std::set<std::filesystem::path>& inputs) {
  Diagnostics diagnostics(options.diagnostic_format);
  bool succeeded = false;
  auto work = [&] {
    std::string source = "'" + options.source.string() + "'";
    if (!exists(options.source)) throw std::runtime_error(source + " does not exist");
    if (is_directory(options.source)) throw std::runtime_error(source + " is a folder, not a source file");
    std::unique_ptr<ir::Module> program = read_program(options, diagnostics, inputs);
    if (!program) return;
    Compilation compilation(options, *program, folder != nullptr);
    if (!compilation.run(diagnostics)) return;
    if (folder != nullptr) {
      // First, since a new bundle with an old depfile would pass for up to date.
      if (!options.depfile.empty()) write_depfile(options.depfile, *folder / manifest_name, inputs);
      write_bundle(*folder, compilation.bundle(), options.force);
      if (options.locates_headers) write_header_locations(options, *program, *folder);
    }
    succeeded = true;
  };
  try {
    run_jobs({work});
  } catch (const std::logic_error& error) {
    diagnostics.add({"error", std::string(internal_error_prefix) + error.what(), options.source});
  } catch (const std::exception& error) {
    diagnostics.add({"error", error.what()});
  }
  diagnostics.finish();
  return succeeded;
}

}  // namespace

std::vector<std::string> printable_passes() {
  std::vector<std::string> names{front_end};
  for (const passes::Pass& pass : listed_passes()) names.emplace_back(pass.name);
  return names;
}

bool check(const Options& options) {
  std::set<std::filesystem::path> inputs;
  return compile(options, nullptr, inputs);
}

bool build(const Options& options, const std::filesystem::path& folder,
           std::set<std::filesystem::path>* inputs) {
  std::set<std::filesystem::path> unused;
  return compile(options, &folder, inputs != nullptr ? *inputs : unused);
}

}  // namespace tic::compiler
