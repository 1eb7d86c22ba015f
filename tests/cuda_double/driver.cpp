// The double's entry points for starting, devices and contexts.
#include "driver.h"

#include <algorithm>
#include <sstream>

#include "array_limits.h"

namespace tic::cuda_double {
namespace {

// Plain data, so that it can still be used while the thread is ending.
thread_local std::array<Context*, 16> context_stack;
thread_local size_t context_depth = 0;

Settings read_settings() {
  Settings settings;
  const std::map<std::string, int*> names{{"version", &settings.version},
                                          {"capability", &settings.capability},
                                          {"devices", &settings.devices},
                                          {"memory_mib", &settings.memory_mib},
                                          {"compute_mode", &settings.compute_mode},
                                          {"init_result", &settings.init_result},
                                          {"refuses_ptx", &settings.refuses_ptx},
                                          {"reports_graphs", &settings.reports_graphs},
                                          {"drops_kernels", &settings.drops_kernels},
                                          {"rounds_down", &settings.rounds_down},
                                          {"drops_all_work", &settings.drops_all_work}};
  const char* text = std::getenv("TIC_CUDA_DOUBLE");
  std::istringstream stream(text ? text : "");
  for (std::string name; std::getline(stream >> std::ws, name, '=');) stream >> *names.at(name);
  return settings;
}

void check_device(int device) {
  if (device < 0 || device >= driver().settings.devices)
    fail(CUDA_ERROR_INVALID_DEVICE, "no device ", device);
}

uint64_t memory_size() { return static_cast<uint64_t>(driver().settings.memory_mib) << 20; }

int attribute_value(unsigned attribute) {
  const Settings& settings = driver().settings;
  if (const std::optional<int> limit = array_limit(attribute)) return *limit;
  switch (attribute) {
    case 1: return max_block_size;
    case 18: return 0;  // integrated
    case 20: return settings.compute_mode;
    case 75: return settings.capability / 10;
    case 76: return settings.capability % 10;
    default: fail(CUDA_ERROR_INVALID_VALUE, "the double does not know the attribute ", attribute);
  }
}

void report_leaks(const Context& context) {
  const size_t objects = context.streams.size() + context.events.size() + context.modules.size() +
                         context.graphs.size() + context.executable_graphs.size() + context.images.count();
  if (context.sticky_error == CUDA_SUCCESS && objects + context.memory.count() != 0)
    complain(join("a context ended with ", objects, " objects and ", context.memory.count(), " allocations"));
}

}  // namespace

// Never destroyed, since static objects of the program may still call it.
Driver& driver() {
  static Driver& state = *new Driver;
  return state;
}

void complain(std::string_view text) {
  std::fputs(join("misuse found by the CUDA driver double: ", text, "\n").c_str(), stderr);
}

Context& current_context() {
  for (auto& [device, context] : driver().contexts)
    if (context_depth > 0 && &context == context_stack[context_depth - 1]) return context;
  fail(CUDA_ERROR_INVALID_CONTEXT, "no live context is current on this thread");
}

CUresult call(const std::function<void()>& body) {
  const std::lock_guard lock(driver().mutex);
  try {
    if (!driver().is_started) fail(CUDA_ERROR_NOT_INITIALIZED, "cuInit has not succeeded");
    body();
    return CUDA_SUCCESS;
  } catch (const Failure& failure) {
    if (failure.is_callers_fault) complain(failure.text);
    return failure.code;
  }
}

CUresult call_in_context(const std::function<void(Context&)>& body) {
  return call([&] {
    Context& context = current_context();
    if (context.sticky_error != CUDA_SUCCESS) refuse(context.sticky_error);
    body(context);
  });
}

TIC_EXPORT CUresult cuInit(unsigned flags) {
  const std::lock_guard lock(driver().mutex);
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  const Settings& settings = driver().settings = read_settings();
  const auto result =
      settings.devices == 0 ? CUDA_ERROR_NO_DEVICE : static_cast<CUresult>(settings.init_result);
  driver().is_started = result == CUDA_SUCCESS;
  return result;
}

TIC_EXPORT CUresult cuDriverGetVersion(int* version) {
  *version = read_settings().version;
  return CUDA_SUCCESS;
}

TIC_EXPORT CUresult cuGetErrorName(CUresult code, const char** name) {
#define TIC_ENTRY(name, value) {name, #name},
  const std::map<CUresult, const char*> names{TIC_CUDA_DOUBLE_RESULTS(TIC_ENTRY)};
#undef TIC_ENTRY
  *name = names.contains(code) ? names.at(code) : nullptr;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

TIC_EXPORT CUresult cuGetErrorString(CUresult code, const char** text) {
  const CUresult result = cuGetErrorName(code, text);
  if (result == CUDA_SUCCESS) *text = "from the driver double";
  return result;
}

TIC_EXPORT CUresult cuDeviceGetCount(int* count) {
  return call([&] { *count = driver().settings.devices; });
}

TIC_EXPORT CUresult cuDeviceGet(int* device, int index) {
  return call([&] { check_device(*device = index); });
}

TIC_EXPORT CUresult cuDeviceGetName(char* name, int size, int device) {
  return call([&] {
    check_device(device);
    const std::string number = device == 0 ? "" : join(" ", device + 1);
    std::snprintf(name, size, "tic driver double%s (not a GPU)", number.c_str());
  });
}

TIC_EXPORT CUresult cuDeviceGetAttribute(int* value, unsigned attribute, int device) {
  return call([&] {
    check_device(device);
    *value = attribute_value(attribute);
  });
}

TIC_EXPORT CUresult cuDeviceTotalMem_v2(size_t* size, int device) {
  return call([&] {
    check_device(device);
    *size = memory_size();
  });
}

TIC_EXPORT CUresult cuDevicePrimaryCtxRetain(Context** context, int device) {
  return call([&] {
    check_device(device);
    *context = &driver().contexts.try_emplace(device, device, memory_size()).first->second;
    ++(*context)->users;
  });
}

TIC_EXPORT CUresult cuDevicePrimaryCtxRelease_v2(int device) {
  return call([&] {
    const auto found = driver().contexts.find(device);
    if (found == driver().contexts.end()) fail(CUDA_ERROR_INVALID_CONTEXT, "the context was not retained");
    if (--found->second.users > 0) return;
    report_leaks(found->second);
    driver().contexts.erase(found);
  });
}

TIC_EXPORT CUresult cuCtxPushCurrent_v2(Context* context) {
  return call([&] {
    if (std::ranges::none_of(driver().contexts, [&](auto& entry) { return &entry.second == context; }))
      fail(CUDA_ERROR_INVALID_CONTEXT, "that is not a live context");
    if (context_depth == context_stack.size())
      fail(CUDA_ERROR_INVALID_VALUE, "contexts are pushed but not popped");
    context_stack[context_depth++] = context;
  });
}

TIC_EXPORT CUresult cuCtxPopCurrent_v2(Context** context) {
  return call([&] {
    if (context_depth == 0) fail(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
    --context_depth;
    if (context) *context = context_stack[context_depth];
  });
}

TIC_EXPORT CUresult cuCtxGetCurrent(Context** context) {
  return call([&] { *context = context_depth == 0 ? nullptr : context_stack[context_depth - 1]; });
}

TIC_EXPORT CUresult cuCtxGetDevice(int* device) {
  return call([&] { *device = current_context().device; });
}

}  // namespace tic::cuda_double
