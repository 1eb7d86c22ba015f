// A bundle in memory, and the steps from there to a folder.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "codegen/codegen.h"
#include "compiler/compiler.h"
#include "compiler/interface.h"

namespace tic::compiler {

// Contents by path in the bundle.
using Files = std::map<std::string, std::string>;

inline constexpr const char* manifest_name = "manifest.json";

struct CpuCode {
  std::vector<std::string> all_symbols() const;

  codegen::Platform platform{};                     // with the variants that were built
  std::unique_ptr<ir::Module> module;               // as all variants have it
  std::vector<std::map<int, std::string>> symbols;  // by variant, then by kernel
  std::vector<std::string> objects;                 // or the source, of C
  std::string library;
};

struct GpuCode {
  std::unique_ptr<ir::Module> module;
  std::map<int, codegen::Shader> shaders;             // by task
  std::map<const ir::Instruction*, ir::Value*> work;  // of one invocation, by dispatch
  std::string ptx;
  std::map<int, std::string> cubins;  // by architecture
};

struct Code {
  CpuCode cpu, c;  // each has no module unless it was built
  std::map<Target, GpuCode> gpus;
};

// Names the code's files and adds the manifest that docs/bundles.md describes.
Files assemble_bundle(const Options& options, const ir::Module& module, const Code& code);

// Replaces the bundle in a folder. Unless forced, it touches no file that an earlier bundle there did not
// list. It changes nothing until every new file has been written in full. Unchanged files other than the
// manifest keep their times, so that editing a kernel's body does not recompile what includes its header.
void write_bundle(const std::filesystem::path& folder, const Files& files, bool force);
// For a file beside a bundle.
void write_if_changed(const std::filesystem::path& path, const std::string& content);

}  // namespace tic::compiler
