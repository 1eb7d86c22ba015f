#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "codegen/codegen.h"
#include "codegen/llvm/back_end.h"
#include "codegen/llvm/emit.h"
#include "ir/activity.h"

namespace tic::codegen {
namespace {

// A driver refuses PTX newer than itself. 6.3 is the first version that knows sm_75.
constexpr BackEnd::Processor baseline{"nvptx64-nvidia-cuda", "sm_75", "+ptx63"};

// What a profiler shows. The task's number keeps apart names that differ only in punctuation.
std::string entry_name(const ir::Function& task) {
  std::string name =
      "tic_" + task.name + "_line" + std::to_string(task.location.line) + "_task" + std::to_string(task.id);
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  return name;
}

}  // namespace

PtxModule emit_ptx(const ir::Module& module, bool optimize) {
  return ir::run_activity("the PTX emitter", [&] {
    BackEnd back_end("kernels", baseline, optimize);
    PtxModule ptx;
    for (const ir::Function* task : module.functions_of(ir::FunctionKind::task)) {
      Shader& shader = ptx.shaders[task->id] = interface_of(*task);
      shader.entry = entry_name(*task);
      emit_for_nvptx(*task, shader, back_end.module());
    }
    back_end.prepare();
    ptx.text = back_end.write(llvm::CodeGenFileType::AssemblyFile);
    return ptx;
  });
}

}  // namespace tic::codegen
