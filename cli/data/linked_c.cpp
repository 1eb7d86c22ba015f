#include "cli/data/linked_c.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "cli/data/bundle.h"
#include "cli/data/files.h"
#include "cli/error.h"

namespace tic::cli {
namespace {

namespace fs = std::filesystem;

// The shell splits the two variables, as Make would, and takes the paths as they are.
void compile(const fs::path& source, const fs::path& library) {
  const std::string input = fs::absolute(source);
  const char* words[] = {
      "sh",   "-c",          R"(exec ${CC:-cc} -O2 $CFLAGS -shared -fPIC "$1" -o "$2" -lm >&2)",
      "sh",   input.c_str(), library.c_str(),
      nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char**>(words), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0)
    fail("the bundle's C did not compile; if there is no C compiler, install one or name one with CC");
}

}  // namespace

runtime::Bundle load_with_c(const fs::path& folder) {
  const nlohmann::json section =
      nlohmann::json::parse(read_file(folder / "manifest.json")).at("targets").at("c");
  const TemporaryFolder scratch;
  const fs::path library = scratch.path() / "kernels.so";
  compile(folder / section.value("source", ""), library);
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) fail("cannot load the bundle's C: ", dlerror());
  std::vector<TicFunction> functions;
  for (const nlohmann::json& kernel : section.at("kernels")) {
    const char* symbol = kernel.at("symbols").at("c").get_ref<const std::string&>().c_str();
    functions.push_back({symbol, reinterpret_cast<void (*)(const void*)>(dlsym(handle, symbol))});
  }
  // The code has just been compiled from this very bundle.
  functions.push_back({section.at("mark").get_ref<const std::string&>().c_str(), [](const void*) {}});
  return value_of(runtime::Bundle::load(TicBundleDesc{
      .path = folder.c_str(), .functions = functions.data(), .function_count = functions.size()}));
}

}  // namespace tic::cli
