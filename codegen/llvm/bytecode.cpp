// Runs the compiler of HLSL that the user names.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <stdexcept>

#include "codegen/codegen.h"
#include "codegen/llvm/scratch_folder.h"

namespace tic::codegen {

std::string compile_hlsl(const std::vector<std::string>& command, const std::string& source) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command[0]);
  if (!program)
    throw std::runtime_error("--shader-compiler: there is no program '" + command[0] + "' on PATH");
  ScratchFolder scratch;
  const std::pair<std::string, std::string> files[] = {{"{input}", scratch.write("shader.hlsl", source)},
                                                       {"{output}", scratch.write("shader.cso", "")}};
  std::vector<std::string> words = command;
  for (std::string& word : words)
    for (const auto& [mark, path] : files)
      if (size_t at = word.find(mark); at != std::string::npos) word.replace(at, mark.size(), path);
  std::string log = scratch.write("log", ""), fault;
  int status = llvm::sys::ExecuteAndWait(*program, std::vector<llvm::StringRef>(words.begin(), words.end()),
                                         std::nullopt, {"", log, log}, 0, 0, &fault);
  std::string bytecode = status == 0 ? scratch.read("shader.cso") : "";
  if (!bytecode.empty()) return bytecode;
  if (fault.empty()) fault = llvm::StringRef(scratch.read("log")).trim();
  throw std::runtime_error("--shader-compiler: '" + command[0] + "' ended with status " +
                           std::to_string(status) + " and gave no bytecode for the shader that starts '" +
                           source.substr(0, source.find('\n')) + "'" + (fault.empty() ? "" : ":\n" + fault));
}

}  // namespace tic::codegen
