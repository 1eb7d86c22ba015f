// A texture of Direct3D 12, whether tic's or an engine's, and the descriptors through which tasks see it.
#pragma once

#include "devices/direct3d/d3d12_backend.h"

namespace tic::rt::direct3d {

class D3d12Texture final : public gpu::Image {
 public:
  static std::unique_ptr<D3d12Texture> wrap(D3d12Backend& backend, ID3D12Resource& texture, TicFormat format,
                                            D3D12_RESOURCE_STATES state);
  static std::unique_ptr<D3d12Texture> make(D3d12Backend& backend, const TextureShape& shape,
                                            bool is_storable);

  D3d12Texture(D3d12Backend& backend, ID3D12Resource& texture, const TextureShape& shape,
               D3D12_RESOURCE_STATES state);

  bool allows(const ImageBinding& binding) const;
  // A copy passes through this, since Direct3D aligns a texture's rows in a buffer, and kernels do not.
  const gpu::Buffer& rows() const;

  const ComPtr<ID3D12Resource> resource;
  const D3D12_RESOURCE_STATES resting_state;
  std::vector<D3D12_PLACED_SUBRESOURCE_FOOTPRINT> footprints;  // in `rows`

 private:
  D3d12Backend& backend_;
  UINT64 rows_size_ = 0;
  mutable std::mutex rows_mutex_;
  mutable std::unique_ptr<gpu::Buffer> rows_;
};

// For a task with images, the pool gives the address of one of these.
struct DescriptorTable {
  ID3D12DescriptorHeap* heap;
  D3D12_GPU_DESCRIPTOR_HANDLE start;
};

std::unique_ptr<gpu::BindingPool> make_descriptor_pool(ID3D12Device& device);

}  // namespace tic::rt::direct3d
