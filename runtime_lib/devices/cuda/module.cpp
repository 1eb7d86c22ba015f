#include "devices/cuda/module.h"

#include <array>
#include <bit>

#include "error.h"

namespace tic::rt::cuda {
namespace {

// A cubin runs on its own major version, at its minor version or a later one.
const Cubin* best_cubin(const Target& target, uint32_t architecture) {
  const Cubin* best = nullptr;
  for (const Cubin& cubin : target.cubins) {
    const bool suits = cubin.architecture / 10 == architecture / 10 && cubin.architecture <= architecture;
    if (suits && (!best || cubin.architecture > best->architecture)) best = &cubin;
  }
  return best;
}

struct Attempt {
  CUmod_st* module = nullptr;
  Result result{};
  std::string log;
};

Attempt try_to_load(const Context& context, std::string_view code) {
  // PTX must end with a null.
  const std::string image(code);
  std::array<char, 4096> log{};
  JitOption options[] = {JitOption::error_log_buffer, JitOption::error_log_buffer_size_bytes};
  // A number is passed in place of the pointer.
  void* values[] = {log.data(), std::bit_cast<void*>(log.size() - 1)};
  Attempt attempt;
  attempt.result =
      context.cuModuleLoadDataEx(&attempt.module, image.c_str(), std::size(options), options, values);
  attempt.log = log.data();
  attempt.log.erase(attempt.log.find_last_not_of(" \n") + 1);
  return attempt;
}

CUmod_st* load(const Context& context, const Bundle& bundle, const Target& target, uint32_t architecture) {
  std::string cubin_fault;
  if (const Cubin* cubin = best_cubin(target, architecture)) {
    const Attempt attempt = try_to_load(context, cubin->code);
    if (attempt.result == Result::success) return attempt.module;
    // A driver refuses the cubins of a much newer toolkit. The PTX is the same program, so it can stand in.
    cubin_fault =
        concat("; its cubin for sm_", cubin->architecture, " gave ", context.describe(attempt.result));
  }
  const auto [module, result, log] = try_to_load(context, target.tasks.front().code);
  if (result == Result::success) return module;

  auto refuse = [&](TicStatus status, const auto&... remedy) {
    fail(status, "CUDA could not compile the PTX of '", bundle.name, "': ", context.describe(result),
         cubin_fault, "; ", remedy..., log.empty() ? "" : "\n", log);
  };
  if (result == Result::unsupported_ptx_version)
    refuse(TIC_UNSUPPORTED, "the driver, for ", context.version,
           ", is too old for it: update NVIDIA's driver");
  if (result == Result::jit_compiler_not_found || result == Result::jit_compilation_disabled) {
    refuse(TIC_UNSUPPORTED,
           "install libnvidia-ptxjitcompiler and leave CUDA_DISABLE_PTX_JIT unset, or build with "
           "--cuda-arch sm_",
           architecture);
  }
  if (result == Result::invalid_ptx || result == Result::invalid_image || result == Result::no_binary_for_gpu)
    refuse(TIC_BAD_BUNDLE, "build it again");
  context.report(result, concat("load '", bundle.name, "'"));
}

}  // namespace

Module::Module(const Context& context, const Bundle& bundle, const Target& target, uint32_t architecture)
    : handle_(target.tasks.empty() ? nullptr : load(context, bundle, target, architecture),
              Unload{&context}) {
  // The driver loads a function when it is looked up, so no launch has to wait for that.
  for (const Task& task : target.tasks) {
    const Result result =
        context.cuModuleGetFunction(&functions_.emplace_back(), handle_.get(), task.entry.c_str());
    if (result == Result::not_found)
      fail(TIC_BAD_BUNDLE, "the CUDA code of '", bundle.name, "' lacks the entry '", task.entry,
           "'; build it again");
    context.check(result, "load a kernel");
  }
}

}  // namespace tic::rt::cuda
