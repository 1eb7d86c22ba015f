// The compiler as a library: source in, bundle out. Diagnostics go to standard error.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tic::compiler {

enum class Target : uint8_t { cpu, vulkan, opengl, cuda, gles, hlsl, msl, c };
inline constexpr std::array<std::string_view, 8> target_names = {"cpu",  "vulkan", "opengl", "cuda",
                                                                 "gles", "hlsl",   "msl",    "c"};
inline constexpr size_t targets_in_all = 4;
constexpr std::string_view name_of(Target target) { return target_names[static_cast<size_t>(target)]; }
constexpr bool runs_on_cpu(Target target) { return target == Target::cpu || target == Target::c; }

// The descriptor sets or register spaces of an engine's graphics layer.
struct BindingSets {
  int read = 0, write = 0;
  std::optional<int> arguments;  // as a uniform buffer; otherwise they are pushed
};

// What `--enable` and `--disable` take. A program may need the first three; the others only speed it up.
inline constexpr std::array<std::string_view, 6> capability_names = {
    "float64", "int64", "int64_atomics", "float_atomics", "subgroups", "narrow_storage"};

// JSON and SARIF are one document on standard error, written when the compilation ends.
enum class DiagnosticFormat : uint8_t { text, json, sarif };
inline constexpr std::array<std::string_view, 3> diagnostic_format_names = {"text", "json", "sarif"};

struct Options {
  std::filesystem::path source;
  std::string name;    // of the bundle, its header and their symbols; the default is the source's stem
  std::string triple;  // of the CPU code; the default is this machine's
  std::string only_cpu_variant;  // if it names one, the others are left out
  std::vector<Target> targets;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;                       // NAME or NAME=VALUE
  std::map<std::string, bool, std::less<>> capabilities;  // those enabled or disabled by name
  std::vector<int> cuda_architectures;                    // to add cubins for; 75 is sm_75
  int64_t checkpoint_mebibytes = 0;                       // for each gradient; 0 lets the compiler choose
  std::optional<BindingSets> binding_sets;
  std::vector<std::string> shader_compiler;  // a command that makes bytecode of HLSL
  bool allows_indirect = true;
  bool debug = false;
  bool unchecked = false;
  bool fast_math = false;
  bool exact = false;
  bool hashes_state = false;  // `exact` implies it
  bool optimize = true;
  bool remarks = false;
  bool allows_readback = true;
  bool embed = false;             // adds NAME_embedded.c
  bool force = false;             // replaces files in the bundle's folder even if tic did not write them
  bool locates_headers = false;   // writes the paths of the engine's headers beside the bundle
  std::filesystem::path depfile;  // a Make rule for the bundle's manifest, if not empty
  DiagnosticFormat diagnostic_format = DiagnosticFormat::text;
  // Prints IR to standard output: after this pass, after every pass if "all", as emitted if empty.
  std::optional<std::string> print_ir;

  std::string bundle_name() const { return name.empty() ? source.stem().string() : name; }
};

// The names that `Options::print_ir` accepts besides "all".
std::vector<std::string> printable_passes();

// Reports every fault that `build` would, and writes nothing. Returns whether there was none.
bool check(const Options& options);

// Writes a bundle to `folder`. After a failure an earlier bundle there is as it was. `inputs`
// gets the source and the headers that were read, even after a failure.
bool build(const Options& options, const std::filesystem::path& folder,
           std::set<std::filesystem::path>* inputs = nullptr);

}  // namespace tic::compiler
