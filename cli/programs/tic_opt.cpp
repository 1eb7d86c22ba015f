// tic-opt: reads IR text, runs passes on it and prints the result.
#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>
#include <sstream>

#include "compiler/targets/pipelines.h"
#include "ir/text/text.h"
#include "ir/verifier.h"

namespace {

int optimize(const std::string& path, const std::vector<std::string>& names) {
  using namespace tic;
  compiler::Pipeline known = compiler::all_passes(), pipeline;
  pipeline.reserve(names.size());
  for (const std::string& name : names)
    pipeline.push_back(*std::ranges::find(known, name, &passes::Pass::name));
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  std::vector<ir::Diagnostic> faults;
  try {
    std::unique_ptr<ir::Module> module = ir::parse_module(text.str());
    module->files = {"input.ir"};
    ir::verify(*module);
    passes::run_passes(*module, pipeline);
    std::cout << ir::to_string(*module);
  } catch (const ir::SourceError& error) {
    faults = error.diagnostics;
  } catch (const ir::InvalidIr& error) {
    faults = {{ir::Severity::error, error.location, error.what()}};
  } catch (const std::exception& error) {
    faults = {{ir::Severity::error, {}, error.what()}};
  }
  for (const ir::Diagnostic& fault : faults) std::cerr << ir::to_string(fault, {path}) << '\n';
  return faults.empty() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  std::string path;
  std::vector<std::string> names, known;
  for (const tic::passes::Pass& pass : tic::compiler::all_passes()) known.emplace_back(pass.name);
  CLI::App app("Verifies a file of tic IR, runs passes on it and prints the result.");
  app.add_option("FILE", path, "IR text, as --print-ir writes it")->required()->check(CLI::ExistingFile);
  app.add_option("-p,--passes", names, "Passes to run in order, separated by commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(known));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return optimize(path, names);
}
