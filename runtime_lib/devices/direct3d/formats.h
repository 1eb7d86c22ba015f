// Which textures Direct3D has, and how it names their formats.
#pragma once

#include "devices/direct3d/api.h"

namespace tic::rt::direct3d {

// That of a shader's view.
DXGI_FORMAT view_format(TicFormat format);

// `wanted` may be TIC_FORMAT_NONE, unless the texture is typeless. Fails if kernels would misread it.
TicFormat format_of(DXGI_FORMAT own, TicFormat wanted, uint32_t samples);

// Whether feature level 11_0 has images of that size.
bool is_within_limits(const TextureShape& shape);

// Both APIs number the kinds of view alike, for reading and for storage.
template <class Dimension>
Dimension view_dimension(const TextureShape& shape, const ImageBinding& binding) {
  return static_cast<Dimension>(shape.rank() == 1    ? D3D11_SRV_DIMENSION_TEXTURE1D
                                : shape.rank() == 3  ? D3D11_SRV_DIMENSION_TEXTURE3D
                                : binding.has_layers ? D3D11_SRV_DIMENSION_TEXTURE2DARRAY
                                                     : D3D11_SRV_DIMENSION_TEXTURE2D);
}

// What a device says of a format. Direct3D 11 and 12 give the same bits.
struct FormatSupport {
  bool allows(const ImageBinding& binding, const TextureShape& shape) const;
  bool allows_stores() const { return (first & D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW) != 0; }

  UINT first = 0, second = 0;
};

}  // namespace tic::rt::direct3d
