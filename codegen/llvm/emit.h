// IR to LLVM IR, for each processor.
#pragma once

#include <map>
#include <string>

#include "codegen/codegen.h"

namespace llvm {
class Module;
}

namespace tic::codegen {

inline constexpr const char* message_section = ".rodata.messages";

struct CpuNames {
  const std::map<int, std::string>& exported;
  std::string variant;
};

void emit_for_cpu(const ir::Module& module, const CpuNames& names, llvm::Module& out);
// Adds one CUDA kernel, with the shader's entry name and parameters.
void emit_for_nvptx(const ir::Function& task, const Shader& shader, llvm::Module& out);

}  // namespace tic::codegen
