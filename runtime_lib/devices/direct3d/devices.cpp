// The devices that tic makes for itself.
#include "devices/direct3d/d3d11_backend.h"
#include "devices/direct3d/d3d12_backend.h"

namespace tic::rt::direct3d {
namespace {

constexpr D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_11_0;

void require_level(HRESULT result, const Adapter& adapter, const char* api) {
  if (FAILED(result))
    fail(TIC_NO_DEVICE, "'", adapter.name, "' lacks ", api, " with feature level 11_0; update its driver");
}

std::shared_ptr<gpu::Backend> open_d3d11(const Adapter& adapter) {
  ComPtr<ID3D11Device> device;
  require_level(TIC_FIND("d3d11.dll", D3D11CreateDevice)(adapter.handle.Get(), D3D_DRIVER_TYPE_UNKNOWN,
                                                         nullptr, 0, &level, 1, D3D11_SDK_VERSION,
                                                         device.GetAddressOf(), nullptr, nullptr),
                adapter, "Direct3D 11");
  return std::make_shared<D3d11Backend>(device.Get());
}

std::shared_ptr<gpu::Backend> open_d3d12(const Adapter& adapter) {
  ComPtr<ID3D12Device> device;
  require_level(TIC_FIND("d3d12.dll", D3D12CreateDevice)(adapter.handle.Get(), level,
                                                         IID_PPV_ARGS(device.GetAddressOf())),
                adapter, "Direct3D 12");
  const D3D12_COMMAND_QUEUE_DESC desc{.Type = D3D12_COMMAND_LIST_TYPE_COMPUTE};
  ComPtr<ID3D12CommandQueue> queue;
  check(device->CreateCommandQueue(&desc, IID_PPV_ARGS(queue.GetAddressOf())), "create a queue");
  return std::make_shared<D3d12Backend>(queue.Get());
}

std::shared_ptr<Device> create_device(const TicDeviceDesc& desc) {
  const Adapter adapter = choose_adapter(desc.select);
  const std::shared_ptr<gpu::Backend> backend =
      desc.target == std::string_view("d3d11") ? open_d3d11(adapter) : open_d3d12(adapter);
  backend->traits.is_adopted = backend->traits.records = false;
  return gpu::make_device(backend);
}

}  // namespace

constinit DeviceDriver driver{[] { return list_adapters().size(); }, create_device};

}  // namespace tic::rt::direct3d
