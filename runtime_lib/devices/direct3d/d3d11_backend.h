// Runs a bundle's HLSL on an immediate context, which orders commands and keeps what they use.
#pragma once

#include <array>
#include <mutex>

#include "devices/direct3d/formats.h"

namespace tic::rt::direct3d {

class D3d11Backend final : public gpu::Backend {
 public:
  explicit D3d11Backend(ID3D11Device* handle);

  FormatSupport support_of(TicFormat format) const;
  ID3D11SamplerState* sampler(const ImageBinding& binding);

  void enter(std::string_view action, Job job) override;
  std::unique_ptr<gpu::Buffer> allocate(size_t size, gpu::Residence residence) override;
  bool can_bind(const ImageBinding& binding, const TextureShape& shape, const gpu::Image* image) override;
  std::unique_ptr<gpu::Image> make_image(const TextureShape& shape) override;
  std::unique_ptr<gpu::Code> load(const Bundle& bundle, const Target& target) override;
  std::unique_ptr<gpu::Stream> open_stream() override;

  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;

 private:
  Adapter adapter_;
  std::recursive_mutex mutex_;
  std::array<ComPtr<ID3D11SamplerState>, static_cast<size_t>(ImageBinding::Use::fetch)> samplers_;
};

struct D3d11Pipeline final : gpu::Pipeline {
  ComPtr<ID3D11ComputeShader> shader;
};

inline D3D11_BOX box_of(size_t offset, size_t size) {
  return {static_cast<UINT>(offset), 0, 0, static_cast<UINT>(offset + size), 1, 1};
}

}  // namespace tic::rt::direct3d
