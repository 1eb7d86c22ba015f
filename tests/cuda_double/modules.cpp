// The double's entry points for loading and launching code.
#include <cstring>

#include "driver.h"

namespace tic::cuda_double {
namespace {

constexpr unsigned error_log_buffer = 5, error_log_buffer_size = 6;

void write_log(const std::string& text, unsigned count, const unsigned* options, void* const* values) {
  std::map<unsigned, void*> given;
  for (unsigned k = 0; k < count; ++k) given[options[k]] = values[k];
  std::snprintf(static_cast<char*>(given[error_log_buffer]),
                reinterpret_cast<size_t>(given[error_log_buffer_size]), "%s", text.c_str());
}

void check_live(const Context& context, const Kernel* function) {
  for (const Program& module : context.modules)
    for (const Kernel& kernel : module.kernels)
      if (&kernel == function) return;
  fail(CUDA_ERROR_INVALID_HANDLE, "that is not a function of a loaded module");
}

void check_dimensions(const Kernel& kernel, const Launch& launch) {
  const auto [width, height, depth] = launch.grid;
  if (width == 0 || width > INT32_MAX || height - 1 >= 65535 || depth - 1 >= 65535)
    fail(CUDA_ERROR_INVALID_VALUE, "a grid cannot be ", width, " x ", height, " x ", depth);
  const uint64_t threads = uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
  if (threads == 0 || threads > kernel.max_threads ||
      (kernel.required_block[0] != 0 && launch.block != kernel.required_block))
    fail(CUDA_ERROR_INVALID_VALUE, kernel.name, " cannot run in blocks of ", threads);
}

std::string with_rounding(std::string_view ptx) {
  std::string text(ptx);
  for (size_t at = 0;
       driver().settings.rounds_down != 0 && (at = text.find(".rn.", at)) != std::string::npos;)
    text[at + 2] = 'z';
  return text;
}

}  // namespace

Command kernel_command(Context& context, const KernelCall& call) {
  const Kernel* kernel = call.kernel;
  check_live(context, kernel);
  if (call.shared_bytes != 0 || call.extra)
    fail(CUDA_ERROR_INVALID_VALUE, "the double takes no 'extra' or shared bytes");
  Launch launch{call.grid, call.block, std::vector<std::byte>(kernel->parameter_bytes)};
  check_dimensions(*kernel, launch);
  void** parameter = call.parameters;
  for (const Variable& variable : kernel->variables) {
    if (variable.space != Space::param) break;
    if (!parameter) fail(CUDA_ERROR_INVALID_VALUE, kernel->name, " has parameters");
    std::memcpy(launch.parameters.data() + variable.offset, *parameter++, variable.size);
  }
  return [kernel, &context, launch = std::move(launch)] {
    check_live(context, kernel);
    if (driver().settings.drops_kernels == 0) execute(*kernel, launch, context.memory, context.images);
  };
}

// A cubin is machine code, which the double cannot run.
TIC_EXPORT CUresult cuModuleLoadDataEx(Program** module, const char* image, unsigned count, unsigned* options,
                                       void** values) {
  return call_in_context([&](Context& context) {
    if (std::strncmp(image, "\177ELF", 4) == 0) refuse(CUDA_ERROR_INVALID_IMAGE);
    if (driver().settings.refuses_ptx != 0) refuse(CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    const Platform platform{driver().settings.version, driver().settings.capability};
    try {
      *module = &context.modules.emplace_back(parse_ptx(with_rounding(image), platform, context.memory));
    } catch (const Failure& failure) {
      write_log(failure.text, count, options, values);
      throw;
    }
  });
}

TIC_EXPORT CUresult cuModuleUnload(Program* module) {
  return call_in_context([&](Context& context) {
    for (const uint64_t address : live(context.modules, module, "module").globals)
      context.memory.release(Memory::Kind::device, address);
    destroy(context.modules, module);
  });
}

TIC_EXPORT CUresult cuModuleGetFunction(const Kernel** function, Program* module, const char* name) {
  return call_in_context([&](Context& context) {
    for (const Kernel& kernel : live(context.modules, module, "module").kernels)
      if (kernel.name == name) return void(*function = &kernel);
    refuse(CUDA_ERROR_NOT_FOUND);
  });
}

TIC_EXPORT CUresult cuLaunchKernel(const Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z,
                                   unsigned shared_bytes, Stream* stream, void** parameters, void** extra) {
  return call_in_context([&](Context& context) {
    const KernelCall call{
        kernel, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, parameters, extra};
    live(context.streams, stream, "stream").add(kernel_command(context, call));
  });
}

}  // namespace tic::cuda_double
