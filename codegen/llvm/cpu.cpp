#include <llvm-c/Core.h>
#include <llvm/TargetParser/Host.h>

#include <stdexcept>

#include "codegen/codegen.h"
#include "codegen/llvm/avx512_faults.h"
#include "codegen/llvm/back_end.h"
#include "codegen/llvm/emit.h"
#include "codegen/llvm/wide_masks.h"
#include "ir/activity.h"

namespace tic::codegen {
namespace {

// From the plainest to the best. AMD's processors take a dozen cycles for one of AVX2's masked stores.
constexpr CpuVariant x86_variants[] = {
    {"sse4.2", "x86-64-v2", {}},
    {"avx2",
     "x86-64-v3",
     {.lanes = 8, .masked_bytes = 4, .masked_store_cost = 36, .gathers = 1, .converts_halves = 1}},
    {"avx512",
     "x86-64-v4",
     {.lanes = 16,
      .registers = 32,
      .masked_bytes = 1,
      .masked_store_cost = 4,
      .gathers = 1,
      .converts_halves = 1}}};
constexpr CpuVariant arm_variants[] = {{"neon", "generic", {.registers = 32, .converts_halves = 1}}};
// The triples name the oldest systems that the code needs.
constexpr Platform platforms[] = {
    {"x86_64-linux", "x86_64-unknown-linux-gnu", x86_variants, ObjectFormat::elf, "kernels.so"},
    {"x86_64-windows", "x86_64-w64-windows-gnu", x86_variants, ObjectFormat::coff, "kernels.dll"},
    {"aarch64-linux", "aarch64-unknown-linux-gnu", arm_variants, ObjectFormat::elf, "kernels.so"},
    {"aarch64-android", "aarch64-unknown-linux-android24", arm_variants, ObjectFormat::elf, "kernels.so"},
    {"aarch64-macos", "arm64-apple-macosx11.0", arm_variants, ObjectFormat::mach_o, "kernels.dylib"}};
constexpr CpuVariant c_variant[] = {{"c", "", {.lanes = 1}}};

// Such spellings as aarch64-macos and aarch64-android name no vendor.
bool is_same_system(const llvm::Triple& a, const llvm::Triple& b) {
  if (a.isAndroid() || b.isAndroid()) return a.isAndroid() == b.isAndroid();
  return a.getOS() == b.getOS() || (a.isMacOSX() && b.isMacOSX());
}

// On Windows LLVM calls the C library to touch each page of a large frame, whose size is in rax. An object
// that needs nothing brings its own routine.
constexpr const char* windows_probe_name = "tic_probe_stack";
constexpr const char* windows_probe = R"(.text
tic_probe_stack:
  push %rax
  push %rcx
  lea 24(%rsp), %rcx
1:
  sub $4096, %rcx
  test %eax, (%rcx)
  sub $4096, %rax
  ja 1b
  pop %rcx
  pop %rax
  ret
)";

}  // namespace

const Platform any_platform{"any", "", c_variant, ObjectFormat::elf, ""};

std::string llvm_version() {
  unsigned major = 0, minor = 0, patch = 0;
  LLVMGetVersion(&major, &minor, &patch);
  return std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

const Platform& find_platform(const std::string& triple) {
  llvm::Triple wanted(llvm::Triple::normalize(triple.empty() ? llvm::sys::getProcessTriple() : triple));
  std::string names;
  for (const Platform& platform : platforms) {
    llvm::Triple known(platform.triple);
    if (known.getArch() == wanted.getArch() && is_same_system(known, wanted) && !wanted.isX32())
      return platform;
    names += (names.empty() ? "" : ", ") + std::string(platform.name);
  }
  throw std::runtime_error("--triple: tic has no CPU code for '" + triple + "'; it has " + names);
}

std::string emit_cpu_object(const ir::Module& module, const Platform& platform, const CpuVariant& variant,
                            const std::map<int, std::string>& symbols, bool optimize) {
  return ir::run_activity(std::string("the emitter for ") + variant.name, [&] {
    BackEnd back_end(variant.name,
                     {platform.triple, variant.processor, variant.vectors.gathers != 0 ? "+fast-gather" : ""},
                     optimize);
    llvm::Module& out = back_end.module();
    bool is_windows = platform.format == ObjectFormat::coff;
    emit_for_cpu(module, {symbols, variant.name}, out);
    for (llvm::Function& function : out) {
      if (function.isDeclaration()) continue;
      function.setDoesNotThrow();
      function.setUWTableKind(llvm::UWTableKind::Default);
      function.addFnAttr("no-builtins");
      if (module.target.flushes_subnormals != 0) function.addFnAttr("denormal-fp-math", "dynamic,dynamic");
      // Apple's ABI asks for it.
      if (platform.format == ObjectFormat::mach_o) function.addFnAttr("frame-pointer", "non-leaf");
      function.addFnAttr("probe-stack", is_windows ? windows_probe_name : "inline-asm");
      for (const char* width : {"prefer-vector-width", "min-legal-vector-width"})
        function.addFnAttr(width, "512");
    }
    if (is_windows) out.setModuleInlineAsm(windows_probe);
    back_end.prepare();
    if (out.getTargetTriple().isX86() && back_end.has_feature("+avx512f"))
      llvm::for_each(out, avoid_avx512_faults);
    else
      for (llvm::Function& function : out) keep_masks_wide(function, 32 * variant.vectors.lanes);
    return back_end.write(llvm::CodeGenFileType::ObjectFile);
  });
}

}  // namespace tic::codegen
