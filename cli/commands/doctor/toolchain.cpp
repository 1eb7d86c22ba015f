#include "cli/commands/doctor/toolchain.h"

#include <clang/Basic/Version.h>
#include <llvm-c/Core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/commands/doctor/child.h"
#include "cli/error.h"
#include "codegen/codegen.h"

namespace tic::cli {
namespace {

constexpr std::chrono::seconds ptxas_time_limit(20);
// The compiler is no driver, and a short --timeout is not meant for it.
constexpr std::chrono::seconds build_time_limit(120);
constexpr char ptxas_remedy[] =
    "only --cuda-arch needs it; install the CUDA toolkit, and put its bin folder on PATH";

Json describe_ptxas() {
  const std::optional<std::filesystem::path> path = codegen::find_ptxas();
  if (!path) return {{"reason", "ptxas was not found"}, {"remedy", ptxas_remedy}};
  const Outcome outcome = Child::run(
      [&](const Tell&) {
        execl(path->c_str(), "ptxas", "--version", nullptr);
        fail(std::strerror(errno));
      },
      ptxas_time_limit);
  // As in "Cuda compilation tools, release 13.0, V13.0.88".
  constexpr std::string_view marker = ", V";
  const size_t found = outcome.output.find(marker);
  if (found == std::string::npos)
    return {{"path", path->string()},
            {"reason", concat("'ptxas --version' gave no version\n", outcome.error, outcome.output)},
            {"remedy", ptxas_remedy}};
  const std::string rest = outcome.output.substr(found + marker.size());
  return {{"version", rest.substr(0, rest.find('\n'))}, {"path", path->string()}};
}

// The compiler's threads must stay out of a process that forks.
bool build_in_child(const compiler::Options& options, const std::filesystem::path& folder) {
  const Outcome outcome = Child::run(
      [&](const Tell&) {
        if (!compiler::build(options, folder)) fail("reported a fault");
      },
      build_time_limit);
  if (!outcome.death.empty() || !outcome.error.empty())
    fail("the compiler ", outcome.death, outcome.error, " on the smoke kernel; reinstall tic\n",
         outcome.output);
  return true;
}

Json versions() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  return {{"llvm", {{"version", concat(major, ".", minor, ".", patch)}}},
          {"clang", {{"version", clang::getClangFullVersion()}}},
          {"ptxas", describe_ptxas()}};
}

}  // namespace

Toolchain linked_toolchain() { return {versions, build_in_child}; }

}  // namespace tic::cli
