#include "compiler/targets/capabilities.h"

#include <algorithm>

#include "compiler/targets/targets.h"
#include "ir/builder.h"

namespace tic::compiler {
namespace {

struct Need {
  const char *capability, *what, *remedy;
  bool (*is_needed_by)(const ir::Instruction&);
};

bool has_type(const ir::Instruction& instruction, ir::Type type) {
  return std::ranges::count(joined(instruction.operands, instruction.results), type, &ir::Value::type) != 0;
}

constexpr Need needs[] = {
    {"float64", "'double'", "use float, and write constants as in 0.5f",
     [](const ir::Instruction& instruction) { return has_type(instruction, ir::f64); }},
    {"int64_atomics", "an atomic update of 64 bits",
     "use a 32-bit type, or make it a reduction whose value the loop does not use",
     [](const ir::Instruction& instruction) {
       return instruction.has_any(ir::reads) && instruction.has_any(ir::writes) &&
              instruction.result()->type.bits() == 64;
     }},
    {"int64", "a 64-bit integer", "use int or u32",
     [](const ir::Instruction& instruction) { return has_type(instruction, ir::i64); }}};

// Empty if the target has it.
std::string why_missing(const Options& options, Target target, const char* capability) {
  if (!is_enabled(options, capability)) return "--disable turned off";
  if (row_of(target).has_64_bits) return "";
  return "the target '" + std::string(name_of(target)) + "' lacks";
}

// The first line in each task or kernel is enough to find the type, and keeps the list short.
std::optional<ir::Location> first_use(const ir::Function& function, const Need& need) {
  std::optional<ir::Location> first;
  walk(function.body, [&](const ir::Instruction& instruction) {
    if (!instruction.regions.empty() || !need.is_needed_by(instruction)) return;
    if (!first || !*first) first = instruction.location;
  });
  return first && !*first ? function.location : first;
}

}  // namespace

void refuse_missing_capabilities(const Options& options, Target target, const ir::Module& module) {
  std::map<ir::Location, std::string> faults;
  for (const Need& need : needs) {
    std::string reason = why_missing(options, target, need.capability);
    if (reason.empty()) continue;
    for (const auto& function : module.functions) {
      // The host runs plans, and has every type.
      if (!function || function->kind == ir::FunctionKind::plan) continue;
      std::optional<ir::Location> use = first_use(*function, need);
      // The library's helpers have no line, but their callers have the type too.
      if (use && (*use || function->kind != ir::FunctionKind::helper))
        faults.emplace(*use, std::string(need.what) + " needs the capability '" + need.capability +
                                 "', which " + reason + "; " + need.remedy);
    }
  }
  std::vector<ir::Diagnostic> diagnostics;
  diagnostics.reserve(faults.size());
  for (auto& [location, text] : faults)
    diagnostics.push_back({ir::Severity::error, location, std::move(text)});
  if (!diagnostics.empty()) throw ir::SourceError(std::move(diagnostics));
}

}  // namespace tic::compiler
