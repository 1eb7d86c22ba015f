// Runs kernels on an engine's Direct3D device, with its buffers and textures. C99, and only on Windows.
#ifndef TIC_DIRECT3D_H
#define TIC_DIRECT3D_H

#include <tic/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ID3D11Buffer;
struct ID3D11Device;
struct ID3D11Resource;
struct ID3D12CommandQueue;
struct ID3D12GraphicsCommandList;
struct ID3D12Resource;

// What is wrapped stays the caller's, and must outlive the result. A texture has one sample. Its `format` may
// be TIC_FORMAT_NONE, unless it is typeless. It is bound in place if it allows the kernel's view, and copied
// if not.

// ---- Direct3D 11 ----

// The device has feature level 11_0. Commands go to its immediate context, which no other thread may use
// during a call. A launch leaves the compute stage's shader, views and first constant buffer unbound.
TIC_API TicStatus tic_d3d11_device_adopt(struct ID3D11Device* handle, TicDevice** device);
// The buffer allows raw views, both as a shader resource and for unordered access.
TIC_API TicStatus tic_d3d11_buffer_wrap(TicDevice* device, struct ID3D11Buffer* handle, TicBuffer** buffer);
// A copy of it passes through the host, and so waits for the device.
TIC_API TicStatus tic_d3d11_texture_wrap(TicDevice* device, struct ID3D11Resource* handle, TicFormat format,
                                         TicBuffer** buffer);

// ---- Direct3D 12 ----

// The queue is direct or compute. tic submits to it for all but recorded launches.
TIC_API TicStatus tic_d3d12_device_adopt(struct ID3D12CommandQueue* queue, TicDevice** device);
// The buffer allows unordered access. It is in the common state before and after each launch, as tic's own
// are.
TIC_API TicStatus tic_d3d12_buffer_wrap(TicDevice* device, struct ID3D12Resource* handle, TicBuffer** buffer);
// `state` is the D3D12_RESOURCE_STATES that it is in before and after each launch.
TIC_API TicStatus tic_d3d12_texture_wrap(TicDevice* device, struct ID3D12Resource* handle, TicFormat format,
                                         uint32_t state, TicBuffer** buffer);

// As their kin in <tic/vulkan.h>. Launches change the list's pipeline and compute root signature, and
// with images its descriptor heaps.
TIC_API TicStatus tic_d3d12_begin(TicInstance* instance, struct ID3D12GraphicsCommandList* commands,
                                  uint64_t frame);
TIC_API TicStatus tic_d3d12_write_buffer(TicInstance* instance, TicBuffer* buffer, size_t offset,
                                         const void* data, size_t size);
TIC_API TicStatus tic_d3d12_end(TicInstance* instance);
TIC_API TicStatus tic_d3d12_retire(TicInstance* instance, uint64_t frame);

#ifdef __cplusplus
}
#endif

#endif  // TIC_DIRECT3D_H
