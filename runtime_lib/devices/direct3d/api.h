// What Direct3D 11 and 12 share. The system's libraries are found at run time.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
// MinGW would otherwise take a returned struct from the wrong place.
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#include <d3d11.h>
#include <d3d12.h>
#include <dxgi.h>
#include <tic/direct3d.h>
#include <wrl/client.h>

#include "error.h"
#include "gpu/backend.h"

namespace tic::rt::direct3d {

using Microsoft::WRL::ComPtr;

// Those of feature level 11_0. A buffer cannot be both read-only and writable in one dispatch, even in parts.
constexpr TicLimits limits{.buffer_size = uint64_t{1} << 29,
                           .buffer_count = 8,
                           .offset_alignment = gpu::only_offset_zero,
                           .group_size = 1024,
                           .group_count = 65535,
                           .push_size = max_push_size};

constexpr uint32_t max_images = D3D11_COMMONSHADER_SAMPLER_SLOT_COUNT;

// The message gives only the cause, unless there is an `action`, which completes "Direct3D could not ...".
void check(HRESULT result, std::string_view action = {});

// Fails with TIC_NO_DEVICE.
void* find_function(const char* library, const char* name);
#define TIC_FIND(library, name) \
  reinterpret_cast<decltype(&::name)>(::tic::rt::direct3d::find_function(library, #name))

template <class T>
T* from_handle(uint64_t handle) {
  return reinterpret_cast<T*>(static_cast<uintptr_t>(handle));
}
inline uint64_t to_handle(const void* object) { return reinterpret_cast<uintptr_t>(object); }

struct Adapter {
  ComPtr<IDXGIAdapter1> handle;
  std::string name;
  bool is_software;
  int preference;
  LUID identity;
};

// Fails with TIC_NO_DEVICE if there is none.
std::vector<Adapter> list_adapters();
// `select` is TicDeviceDesc::select.
Adapter choose_adapter(const char* select);
Adapter adapter_of(LUID identity);
// Sets what the two APIs have in common. The adapter must last as long.
void describe(gpu::Backend& backend, const Adapter& adapter, const char* target, const char* api);

// Runs the system's compiler, unless the bundle has bytecode.
std::string bytecode_of(const Task& task);

// For either API. `make` takes a task, and gives its pipeline.
template <class Make>
class Shaders final : public gpu::Code {
 public:
  Shaders(const Target& target, Make make) : target_(target), make_(make) {}

  std::unique_ptr<gpu::Pipeline> compile(size_t index) override {
    try {
      return make_(target_.tasks[index]);
    } catch (const Error& error) {
      fail(error.status, "Direct3D could not compile ", target_.tasks[index].label, ": ", error.message);
    }
  }

 private:
  const Target& target_;
  Make make_;
};

// Direct3D would drop or misread a view that aliases a writable one.
void require_distinct(const gpu::DispatchCommand& command, bool shares_writable_views);

}  // namespace tic::rt::direct3d
