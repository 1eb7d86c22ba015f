#include "devices/direct3d/api.h"

#include <d3dcompiler.h>

#include <cstdio>

#include "devices/device_choice.h"
#include "error.h"

namespace tic::rt::direct3d {
namespace {

constexpr UINT microsoft = 0x1414, mesa = 0x10005;
constexpr SIZE_T least_discrete_memory = SIZE_T{1} << 30;

Adapter adapter_for(const ComPtr<IDXGIAdapter1>& handle) {
  DXGI_ADAPTER_DESC1 desc{};
  check(handle->GetDesc1(&desc), "describe a device");
  char name[3 * std::size(desc.Description)] = {};
  WideCharToMultiByte(CP_UTF8, 0, desc.Description, -1, name, sizeof name, nullptr, nullptr);
  const bool is_software =
      (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0 || desc.VendorId == microsoft || desc.VendorId == mesa;
  const int preference = is_software ? 1 : desc.DedicatedVideoMemory < least_discrete_memory ? 2 : 3;
  return {handle, name, is_software, preference, desc.AdapterLuid};
}

}  // namespace

void check(HRESULT result, std::string_view action) {
  if (SUCCEEDED(result)) return;
  const std::string failure = action.empty() ? "" : concat("Direct3D could not ", action, ": ");
  switch (result) {
    case DXGI_ERROR_DEVICE_HUNG: fail(TIC_DEVICE_LOST, failure, "the device was removed, since it hung");
    case DXGI_ERROR_DEVICE_REMOVED:
    case DXGI_ERROR_DEVICE_RESET:
    case DXGI_ERROR_DRIVER_INTERNAL_ERROR: fail(TIC_DEVICE_LOST, failure, "the device was removed");
    case E_OUTOFMEMORY: fail(TIC_OUT_OF_MEMORY, failure, "out of memory");
    default: break;
  }
  char digits[16];
  std::snprintf(digits, sizeof digits, "0x%08lx", static_cast<unsigned long>(result));
  fail(TIC_SYSTEM_ERROR, failure, "HRESULT ", digits);
}

void* find_function(const char* library, const char* name) {
  const auto [handle, error] = system::open_driver({.on_windows = library});
  void* address = handle ? system::find_symbol(handle, name) : nullptr;
  if (!address) fail(TIC_NO_DEVICE, "this system lacks ", name, " (", handle ? library : error.c_str(), ")");
  return address;
}

std::vector<Adapter> list_adapters() {
  ComPtr<IDXGIFactory1> factory;
  std::vector<Adapter> adapters;
  if (SUCCEEDED(TIC_FIND("dxgi.dll", CreateDXGIFactory1)(IID_PPV_ARGS(factory.GetAddressOf())))) {
    // Wine unloads the driver with the last factory, while a device still needs it.
    [[maybe_unused]] static const ULONG first_is_kept = factory->AddRef();
    for (ComPtr<IDXGIAdapter1> each; SUCCEEDED(
             factory->EnumAdapters1(static_cast<UINT>(adapters.size()), each.ReleaseAndGetAddressOf()));)
      adapters.push_back(adapter_for(each));
  }
  if (adapters.empty()) fail(TIC_NO_DEVICE, "no Direct3D device was found; install the GPU's driver");
  return adapters;
}

Adapter choose_adapter(const char* select) {
  std::vector<Adapter> adapters = list_adapters();
  std::vector<DeviceCandidate> candidates;
  for (const Adapter& each : adapters) candidates.push_back({each.name, each.preference, ""});
  return adapters[choose_device(candidates, "Direct3D", select)];
}

Adapter adapter_of(LUID identity) {
  for (Adapter& each : list_adapters())
    if (each.identity.LowPart == identity.LowPart && each.identity.HighPart == identity.HighPart) return each;
  return {nullptr, "a Direct3D device", false, 0, identity};
}

void describe(gpu::Backend& backend, const Adapter& adapter, const char* target, const char* api) {
  backend.info = {.target = target,
                  .name = adapter.name.c_str(),
                  .driver = api,
                  .is_software = adapter.is_software,
                  .limits = &limits};
  backend.traits = {.is_adopted = true,
                    .orders_commands = true,
                    .storage_images = limits.buffer_count,
                    .sampled_images = max_images,
                    .written_bindings = limits.buffer_count};
}

std::string bytecode_of(const Task& task) {
  if (!task.bytecode.empty()) return std::string(task.bytecode);
  pD3DCompile compile = nullptr;
  try {
    compile = TIC_FIND("d3dcompiler_47.dll", D3DCompile);
  } catch (const Error& error) {
    fail(TIC_SYSTEM_ERROR, error.message, "; ship that library, or build the bundle with --shader-compiler");
  }
  ComPtr<ID3DBlob> code, log;
  const HRESULT result = compile(task.code.data(), task.code.size(), "shader", nullptr, nullptr, "main",
                                 "cs_5_0", D3DCOMPILE_IEEE_STRICTNESS | D3DCOMPILE_SKIP_OPTIMIZATION, 0,
                                 code.GetAddressOf(), log.GetAddressOf());
  if (FAILED(result) && log)
    fail(TIC_SYSTEM_ERROR, "d3dcompiler_47.dll rejects the shader:\n",
         static_cast<const char*>(log->GetBufferPointer()));
  check(result);
  return {static_cast<const char*>(code->GetBufferPointer()), code->GetBufferSize()};
}

void require_distinct(const gpu::DispatchCommand& command, bool shares_writable_views) {
  const Task& task = command.task;
  auto clash = [&](bool first_writes, bool second_writes, bool is_same_part) {
    return first_writes != second_writes || (first_writes && is_same_part && !shares_writable_views);
  };
  for (size_t k = 0; k < command.ranges.size(); ++k) {
    for (size_t j = 0; j < k; ++j) {
      if (command.ranges[j].buffer->handle == command.ranges[k].buffer->handle &&
          clash(task.bindings[j].writable, task.bindings[k].writable, true))
        fail(TIC_UNSUPPORTED, task.label,
             " would bind one buffer twice and write to it, which Direct3D forbids");
    }
  }
  for (size_t k = 0; k < command.images.size(); ++k) {
    for (size_t j = 0; j < k; ++j) {
      const gpu::BoundImage &first = command.images[j], &second = command.images[k];
      if (first.image->handle == second.image->handle &&
          clash(task.images[j].is_storage(), task.images[k].is_storage(), first.level == second.level))
        fail(TIC_UNSUPPORTED, task.label,
             " would bind one level of a texture twice and store to it, which Direct3D forbids");
    }
  }
}

}  // namespace tic::rt::direct3d
