#include <llvm/Support/Program.h>

#include <stdexcept>

#include "codegen/codegen.h"
#include "codegen/llvm/scratch_folder.h"
#include "codegen/packed_tools.h"

namespace tic::codegen {
namespace {

// The command must name the scratch file "kernels" as its output.
std::string link(const ScratchFolder& scratch, std::vector<std::string> command,
                 const std::vector<std::string>& objects) {
  for (const std::string& object : objects)
    command.push_back(scratch.write(std::to_string(command.size()) + ".o", object));
  std::optional<std::filesystem::path> tools = packed_tools();
  std::string linker = tools ? (*tools / "bin" / "ld.lld").string() : TIC_LLD, fault;
  if (llvm::sys::ExecuteAndWait(linker, std::vector<llvm::StringRef>(command.begin(), command.end()),
                                std::nullopt, {}, 0, 0, &fault) != 0)
    throw std::runtime_error("the linker " + linker + " failed" + (fault.empty() ? "" : ": " + fault));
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
  // Android may have pages of 16 KiB, which LLD's default for AArch64 allows. LLD takes its flavour from the
  // name that it is run under.
  if (platform.format == ObjectFormat::mach_o)
    command = {"ld64.lld",          "-dylib",        "-arch", "arm64",
               "-platform_version", "macos",         "11.0",  "11.0",
               "-install_name",     "kernels.dylib", "-o",    output};
  if (platform.format == ObjectFormat::coff) {
    std::string definitions = "EXPORTS\n";
    for (const std::string& symbol : exports) definitions += symbol + "\n";
    command = {"lld-link",  "/dll",    "/noentry",       "/nodefaultlib",
               "/noimplib", "/Brepro", "/out:" + output, "/def:" + scratch.write("kernels.def", definitions)};
  }
  return link(scratch, command, objects);
}

}  // namespace tic::codegen
