#include <llvm/Support/Program.h>

#include <stdexcept>

#include "codegen/codegen.h"
#include "codegen/llvm/scratch_folder.h"

namespace tic::codegen {
namespace {

// The command must name the scratch file "kernels" as its output.
std::string link(const ScratchFolder& scratch, std::vector<std::string> command,
                 const std::vector<std::string>& objects) {
  for (const std::string& object : objects)
    command.push_back(scratch.write(std::to_string(command.size()) + ".o", object));
  std::string fault;
  if (llvm::sys::ExecuteAndWait(TIC_LLD, std::vector<llvm::StringRef>(command.begin(), command.end()),
                                std::nullopt, {}, 0, 0, &fault) != 0)
    throw std::runtime_error("the linker " TIC_LLD " failed" + (fault.empty() ? "" : ": " + fault));
  return scratch.read("kernels");
}

}  // namespace

std::string join_objects(const std::vector<std::string>& objects) {
  ScratchFolder scratch;
  return link(scratch, {TIC_LLD, "-r", "-o", scratch.path_of("kernels")}, objects);
}

std::string link_shared_library(const Platform& platform, const std::vector<std::string>& objects,
                                const std::vector<std::string>& exports) {
  ScratchFolder scratch;
  std::string output = scratch.path_of("kernels");
  std::vector<std::string> command{TIC_LLD,       "-shared",        "-z", "defs", "-z",
                                   "noexecstack", "--eh-frame-hdr", "-o", output};
  if (platform.is_windows) {
    // LLD takes its flavour from the name that it is run under.
    std::string definitions = "EXPORTS\n";
    for (const std::string& symbol : exports) definitions += symbol + "\n";
    command = {"lld-link",  "/dll",    "/noentry",       "/nodefaultlib",
               "/noimplib", "/Brepro", "/out:" + output, "/def:" + scratch.write("kernels.def", definitions)};
  }
  return link(scratch, command, objects);
}

}  // namespace tic::codegen
