#include "cli/programs/interpret/interpret.h"

#include <nlohmann/json.hpp>

#include "cli/data/files.h"
#include "cli/data/scalar.h"
#include "cli/error.h"
#include "cli/programs/interpret/calls.h"
#include "compiler/test_kernels.h"

namespace tic::cli {
namespace {

using ir::interpreter::Instance;
using ir::interpreter::OpSet;

constexpr const char* front_end = "frontend";

std::vector<std::string> names_of(const OpSet& ops) {
  constexpr const char* all[] = {
#define OP(enumerator, name, ...) name,
#include "ir/ops.def"
#undef OP
  };
  std::vector<std::string> names;
  for (size_t op = 0; op < std::size(all); ++op)
    if (ops[op]) names.emplace_back(all[op]);
  return names;
}

// The front end's, and then one for each pass.
std::vector<std::string> stage_names(const compiler::Pipeline& pipeline) {
  std::vector<std::string> names{front_end};
  std::map<std::string_view, int> runs;
  for (const passes::Pass& pass : pipeline)
    names.push_back(++runs[pass.name] == 1 ? std::string(pass.name)
                                           : concat(pass.name, ":", runs[pass.name]));
  return names;
}

class Comparison {
 public:
  Comparison(const Interpretation& request, ir::Module& module, std::ostream& out, std::ostream& errors)
      : request(request), module(module), out(out), errors(errors) {
    calls.resize(request.calls.size());
    parse_calls(false);
    for (const std::string& setting : request.settings)
      in_context("--setting '" + setting + "'", [&] { give_setting(setting); });
    if (request.runs_tests) find_tests();
    machine.suppresses_bad_accesses = module.options.checks_bounds != 0;
  }

  bool run(const compiler::Pipeline& pipeline) {
    std::vector<std::string> names = stage_names(pipeline);
    std::set<size_t> chosen = choose_stages(names);
    size_t last = request.coverage.empty() ? *chosen.rbegin() : pipeline.size();
    for (size_t stage = 0; stage <= last; ++stage) {
      bool changed = stage == 0 || apply(pipeline[stage - 1]);
      if (changed && !request.coverage.empty()) note_present_ops();
      bool is_wanted =
          chosen.contains(stage) || (changed && request.at_every_pass && stage > *chosen.begin());
      // Only all the passes together make code that can stand them.
      machine.liberties =
          stage == pipeline.size() ? request.machine.liberties : ir::interpreter::Liberties::none;
      if (is_wanted && !interpret_stage(names[stage])) break;
    }
    if (!request.coverage.empty())
      write_file(request.coverage, nlohmann::json{{"ops_present", names_of(present)},
                                                  {"ops_executed", names_of(executed)},
                                                  {"passes_changed", passes_changed}}
                                           .dump() +
                                       "\n");
    return succeeded;
  }

 private:
  void give_setting(const std::string& assignment) {
    size_t equals = assignment.find('=');
    auto setting = std::ranges::find(module.settings, assignment.substr(0, equals), &ir::Setting::name);
    if (equals == std::string::npos || setting == module.settings.end())
      fail("give NAME=VALUE for a setting of the source");
    uint64_t& bits = machine.settings[setting->name] = 0;
    parse_scalar(scalar_named(setting->described.scalar), assignment.substr(equals + 1),
                 reinterpret_cast<std::byte*>(&bits));
  }

  // tic's own kernels come with their passes.
  void parse_calls(bool are_tics_own) {
    for (size_t k = 0; k < request.calls.size(); ++k) {
      const std::string& text = request.calls[k];
      if (text.starts_with("tic::") == are_tics_own)
        calls[k] = in_context(concat("--call '", text, "'"), [&] { return parse_call(module, text); });
    }
  }

  void find_tests() {
    for (const compiler::Kernel& kernel : module.kernels) {
      const std::string& name = module.functions[kernel.function]->name;
      if (compiler::is_named_as_test(name) && kernel.parameters.empty() &&
          name.find(request.test_filter) != std::string::npos)
        calls.push_back({name, kernel});
    }
    if (calls.empty()) fail("there is no test to run; a test is a kernel named test_* with no parameters");
  }

  // Sizes, gradients, codes and --exact mean nothing until their passes have run.
  size_t first_stage(const std::vector<std::string>& names) const {
    if (module.options.exact != 0) return std::ranges::find(names, "flush_subnormals") - names.begin();
    bool differentiates = std::ranges::any_of(module.functions, [](const auto& function) {
      return function && (contains_op(function->body, ir::Op::differentiate) ||
                          contains_op(function->body, ir::Op::companion));
    });
    if (std::ranges::any_of(module.fields,
                            [](const ir::Field& field) { return field.quantization.has_value(); }))
      return std::ranges::find(names, "encode_quantized") - names.begin();
    if (module.options.hashes_state != 0) return std::ranges::find(names, "add_state_hash") - names.begin();
    if (!differentiates && module.pending_sizes.empty()) return 0;
    return std::ranges::find(names, differentiates ? "differentiate" : "resolve_sizes") - names.begin();
  }

  std::set<size_t> choose_stages(const std::vector<std::string>& names) const {
    // The last is there in case a pass wrongly says that it changed nothing.
    if (request.at_every_pass) return {first_stage(names), names.size() - 1};
    if (request.stages.empty()) return {first_stage(names)};
    std::set<size_t> chosen;
    for (const std::string& name : request.stages) {
      auto found = name == "last" ? names.end() - 1 : std::ranges::find(names, name);
      if (found == names.end())
        throw UsageError(
            concat("--after: there is no stage '", name, "'; give 'last' or one of ", join(names)));
      chosen.insert(found - names.begin());
    }
    return chosen;
  }

  bool apply(const passes::Pass& pass) {
    bool changed = passes::run_pass(module, pass);
    if (changed) passes_changed.emplace(pass.name);
    // These two take over a promise that the interpreter has kept so far.
    if (pass.name == "guard_accesses") machine.suppresses_bad_accesses = false;
    if (pass.name == "guard_partial_ops") machine.has_partial_ops = true;
    return changed;
  }

  void note_present_ops() {
    for (const auto& function : module.functions)
      if (function)
        walk(function->body, [&](const ir::Instruction& each) { present[static_cast<int>(each.op)] = true; });
  }

  // Returns whether later stages are worth comparing.
  bool interpret_stage(const std::string& name) {
    bool has_packed_plans =
        std::ranges::any_of(module.functions, [](const auto& each) { return each && each->packed; });
    if (!has_expected) {
      parse_calls(true);
      expected = run_calls(name, false);
      has_expected = true;
      succeeded = request.runs_tests ? show_tests() : show_calls();
    } else if (!agrees(name, run_calls(name, false))) {
      return false;
    }
    return !has_packed_plans || agrees(name + ", in the packed plan", run_calls(name, true));
  }

  // Tests get an instance each. Other calls share one, and end at the first that fails.
  std::vector<Effects> run_calls(const std::string& stage, bool uses_packed_plans) {
    machine.uses_packed_plans = uses_packed_plans;
    std::vector<Effects> all;
    std::optional<Instance> instance;
    for (const Call& call : calls) {
      // What the first stage could not run has no defined result.
      if (has_expected && !expected[all.size()].trap.empty()) {
        all.emplace_back();
        if (request.runs_tests) continue;
        break;
      }
      try {
        if (request.runs_tests || !instance) instance.emplace(module, machine);
      } catch (const ir::interpreter::Trap& trap) {
        fail("after ", stage, ": ", trap.what());
      }
      const Effects& effects = all.emplace_back(run_call(module, *instance, call));
      std::ranges::transform(executed, instance->executed_ops(), executed.begin(), std::logical_or());
      bool is_last = has_expected && all.size() == expected.size();
      if (!request.runs_tests && (is_last || !failure_of(effects).empty())) break;
    }
    return all;
  }

  static std::string failure_of(const Effects& effects) {
    return effects.trap.empty() ? effects.failed_check : "the interpreter stops: " + effects.trap;
  }

  bool agrees(const std::string& stage, const std::vector<Effects>& actual) {
    for (size_t k = 0; k < actual.size(); ++k) {
      if (!expected[k].trap.empty()) continue;
      std::optional<std::string> how = difference(expected[k], actual[k]);
      if (!how) continue;
      errors << "error: after " << stage << ", kernel '" << calls[k].kernel_name << "' " << *how << '\n';
      return succeeded = false;
    }
    return true;
  }

  void show_printed(const Effects& effects) {
    for (const std::string& line : effects.printed) out << line << '\n';
    if (effects.dropped_output) out << "note: some output was dropped, because the print log was full\n";
  }

  bool show_calls() {
    for (size_t k = 0; k < expected.size(); ++k) {
      const Effects& effects = expected[k];
      show_printed(effects);
      if (std::string failure = failure_of(effects); !failure.empty()) {
        errors << "error: --call '" << request.calls[k] << "': " << failure << '\n';
        return false;
      }
      if (!effects.result.empty()) out << effects.result << '\n';
    }
    out.flush();
    return true;
  }

  bool show_tests() {
    size_t failed = 0;
    for (size_t k = 0; k < calls.size(); ++k) {
      show_printed(expected[k]);
      std::string failure = failure_of(expected[k]);
      out << (failure.empty() ? "  pass  " : "  FAIL  ") << calls[k].kernel_name << '\n';
      if (failure.empty()) continue;
      out << failure << '\n';
      ++failed;
    }
    out << calls.size() - failed << " passed, " << failed << " failed\n" << std::flush;
    return failed == 0;
  }

  const Interpretation& request;
  ir::Module& module;
  std::ostream &out, &errors;
  ir::interpreter::Options machine = request.machine;
  std::vector<Call> calls;
  bool has_expected = false;
  std::vector<Effects> expected;  // from the first stage that was interpreted
  bool succeeded = true;
  OpSet present{}, executed{};
  std::set<std::string> passes_changed;
};

}  // namespace

bool interpret(const Interpretation& request, ir::Module& module, const compiler::Pipeline& pipeline,
               std::ostream& out, std::ostream& errors) {
  return Comparison(request, module, out, errors).run(pipeline);
}

std::string all_ops_and_passes() {
  OpSet ops;
  ops.fill(true);
  std::vector<std::string> passes = compiler::printable_passes();
  std::erase(passes, front_end);
  return nlohmann::json{{"ops", names_of(ops)}, {"passes", passes}}.dump();
}

}  // namespace tic::cli
