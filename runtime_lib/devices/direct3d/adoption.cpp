// The calls of <tic/direct3d.h>.
#include "devices/direct3d/d3d11_backend.h"
#include "devices/direct3d/d3d11_texture.h"
#include "devices/direct3d/d3d12_texture.h"
#include "gpu/wrapping.h"

using namespace tic::rt;
using direct3d::to_handle;

namespace {

void require_owner(IUnknown* found, IUnknown* adopted) {
  direct3d::ComPtr<IUnknown> first, second;
  if (found) found->QueryInterface(IID_PPV_ARGS(first.GetAddressOf()));
  adopted->QueryInterface(IID_PPV_ARGS(second.GetAddressOf()));
  if (first.Get() != second.Get())
    fail(TIC_INVALID_ARGUMENT, "the resource belongs to another Direct3D device");
}

void require_d3d11(const TicDevice* device, ID3D11Resource* handle) {
  const auto& backend = gpu::adopted<direct3d::D3d11Backend>(device, "Direct3D 11");
  direct3d::ComPtr<ID3D11Device> owner;
  required(handle, "handle")->GetDevice(owner.GetAddressOf());
  require_owner(owner.Get(), backend.device.Get());
}

direct3d::D3d12Backend& d3d12_backend(const TicDevice* device, ID3D12Resource* handle) {
  auto& backend = gpu::adopted<direct3d::D3d12Backend>(device, "Direct3D 12");
  direct3d::ComPtr<ID3D12Device> owner;
  required(handle, "handle")->GetDevice(IID_PPV_ARGS(owner.GetAddressOf()));
  require_owner(owner.Get(), backend.device.Get());
  return backend;
}

}  // namespace

TicStatus tic_d3d11_device_adopt(ID3D11Device* handle, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    result =
        new TicDevice{gpu::make_device(std::make_shared<direct3d::D3d11Backend>(required(handle, "handle")))};
  });
}

TicStatus tic_d3d11_buffer_wrap(TicDevice* device, ID3D11Buffer* handle, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    require_d3d11(device, handle);
    constexpr UINT views = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
    D3D11_BUFFER_DESC desc{};
    required(handle, "handle")->GetDesc(&desc);
    if ((desc.BindFlags & views) != views ||
        (desc.MiscFlags & D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS) == 0)
      fail(TIC_INVALID_ARGUMENT,
           "the buffer must allow raw views, as a shader resource and for unordered access");
    result = gpu::wrap_buffer(*device, to_handle(handle), desc.ByteWidth, [] {});
  });
}

TicStatus tic_d3d11_texture_wrap(TicDevice* device, ID3D11Resource* handle, TicFormat format,
                                 TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    require_d3d11(device, handle);
    result = gpu::wrap_image(*device, direct3d::D3d11Texture::wrap(*required(handle, "handle"), format));
  });
}

TicStatus tic_d3d12_device_adopt(ID3D12CommandQueue* queue, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    result =
        new TicDevice{gpu::make_device(std::make_shared<direct3d::D3d12Backend>(required(queue, "queue")))};
  });
}

TicStatus tic_d3d12_buffer_wrap(TicDevice* device, ID3D12Resource* handle, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    d3d12_backend(device, handle);
    const D3D12_RESOURCE_DESC desc = required(handle, "handle")->GetDesc();
    if (desc.Dimension != D3D12_RESOURCE_DIMENSION_BUFFER ||
        (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS) == 0)
      fail(TIC_INVALID_ARGUMENT, "the resource must be a buffer that allows unordered access");
    result = gpu::wrap_buffer(*device, to_handle(handle), desc.Width, [] {});
  });
}

TicStatus tic_d3d12_texture_wrap(TicDevice* device, ID3D12Resource* handle, TicFormat format, uint32_t state,
                                 TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    direct3d::D3d12Backend& backend = d3d12_backend(device, handle);
    result =
        gpu::wrap_image(*device, direct3d::D3d12Texture::wrap(backend, *required(handle, "handle"), format,
                                                              static_cast<D3D12_RESOURCE_STATES>(state)));
  });
}

TicStatus tic_d3d12_begin(TicInstance* instance, ID3D12GraphicsCommandList* commands, uint64_t frame) {
  return guarded([&] { gpu::begin_recording(instance_of(instance), "d3d12", commands, frame); });
}

TicStatus tic_d3d12_write_buffer(TicInstance* instance, TicBuffer* buffer, size_t offset, const void* data,
                                 size_t size) {
  return guarded([&] { gpu::record_write(instance_of(instance), buffer, offset, data, size); });
}

TicStatus tic_d3d12_end(TicInstance* instance) {
  return guarded([&] { instance_of(instance).recording().end(); });
}

TicStatus tic_d3d12_retire(TicInstance* instance, uint64_t frame) {
  return guarded([&] { instance_of(instance).recording().retire(frame); });
}
