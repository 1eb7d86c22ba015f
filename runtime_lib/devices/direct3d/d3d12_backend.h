// Runs a bundle's HLSL on a Direct3D 12 queue. Buffers are root descriptors, and arguments root constants.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "devices/direct3d/formats.h"

namespace tic::rt::direct3d {

class D3d12Backend final : public gpu::Backend {
 public:
  explicit D3d12Backend(ID3D12CommandQueue* handle);

  // A host buffer that is full of this word, and lasts as long as the backend.
  const gpu::Buffer& pattern(uint32_t word);

  std::unique_ptr<gpu::Buffer> allocate(size_t size, gpu::Residence residence) override;
  bool can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) override;
  std::unique_ptr<gpu::Image> make_image(const TextureShape& shape) override;
  std::unique_ptr<gpu::Code> load(const Bundle& bundle, const Target& target) override;
  std::unique_ptr<gpu::Stream> open_stream() override;

  ComPtr<ID3D12Device> device;
  ComPtr<ID3D12CommandQueue> queue;
  ComPtr<ID3D12CommandSignature> indirect_dispatch;

 private:
  FormatSupport support_of(TicFormat format) const;

  Adapter adapter_;
  std::mutex patterns_mutex_;
  std::map<uint32_t, std::unique_ptr<gpu::Buffer>> patterns_;
};

// The root has a parameter for each buffer, then one for any arguments, and then a table of any images.
struct D3d12Pipeline final : gpu::Pipeline {
  ComPtr<ID3D12RootSignature> root;
  ComPtr<ID3D12PipelineState> state;
};

std::unique_ptr<gpu::Timestamps> make_timestamps(D3d12Backend& backend,
                                                 std::function<ID3D12GraphicsCommandList&()> commands);

}  // namespace tic::rt::direct3d
