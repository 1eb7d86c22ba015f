// A bundle's code, loaded on one GPU: a cubin if one suits it, and otherwise the PTX, which the driver
// compiles.
#pragma once

#include <memory>
#include <vector>

#include "devices/cuda/context.h"
#include "gpu/backend.h"

namespace tic::rt::cuda {

struct Function final : gpu::Pipeline {
  explicit Function(CUfunc_st* handle) : handle(handle) {}

  CUfunc_st* handle;
};

class Module final : public gpu::Code {
 public:
  // `architecture` is the GPU's, 75 for sm_75.
  Module(const Context& context, const Bundle& bundle, const Target& target, uint32_t architecture);

  std::unique_ptr<gpu::Pipeline> compile(size_t task) override {
    return std::make_unique<Function>(functions_[task]);
  }

 private:
  struct Unload {
    const Context* context;
    void operator()(CUmod_st* module) const { context->call_quietly(context->cuModuleUnload, module); }
  };

  std::unique_ptr<CUmod_st, Unload> handle_;
  std::vector<CUfunc_st*> functions_;
};

}  // namespace tic::rt::cuda
