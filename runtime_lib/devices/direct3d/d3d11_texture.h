// A texture of Direct3D 11, whether tic's or an engine's.
#pragma once

#include "devices/direct3d/formats.h"

namespace tic::rt::direct3d {

class D3d11Texture final : public gpu::Image {
 public:
  static std::unique_ptr<D3d11Texture> wrap(ID3D11Resource& texture, TicFormat format);
  static std::unique_ptr<D3d11Texture> make(ID3D11Device& device, const TextureShape& shape,
                                            bool is_storable);

  D3d11Texture(ID3D11Resource& texture, const TextureShape& shape, DXGI_FORMAT format, UINT uses)
      : Image(to_handle(&texture), shape), texture_(&texture), format_(format), uses_(uses) {}

  bool allows(const ImageBinding& binding) const;
  ComPtr<ID3D11ShaderResourceView> read_view(ID3D11Device& device, const ImageBinding& binding) const;
  ComPtr<ID3D11UnorderedAccessView> storage_view(ID3D11Device& device, const ImageBinding& binding,
                                                 UINT level) const;

  // No command copies between a texture and a buffer, so this passes through the host and waits for the
  // device.
  void copy(ID3D11Device& device, ID3D11DeviceContext& context, const gpu::Range& texels,
            gpu::Direction direction) const;

  bool takes_copies = true;

 private:
  ComPtr<ID3D11Resource> texture_;
  DXGI_FORMAT format_;
  UINT uses_;  // its D3D11_BIND_FLAG
};

}  // namespace tic::rt::direct3d
