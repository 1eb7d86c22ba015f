#include "devices/direct3d/d3d11_texture.h"

#include "devices/direct3d/d3d11_backend.h"
#include "gpu/wrapping.h"

namespace tic::rt::direct3d {
namespace {

// With no `uses` it is one for the host.
ComPtr<ID3D11Resource> create_texture(ID3D11Device& device, const TextureShape& shape, DXGI_FORMAT format,
                                      UINT uses) {
  const D3D11_USAGE usage = uses != 0 ? D3D11_USAGE_DEFAULT : D3D11_USAGE_STAGING;
  const UINT access = uses != 0 ? 0 : D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
  const D3D11_TEXTURE1D_DESC line{shape.width, shape.levels, 1, format, usage, uses, access};
  const D3D11_TEXTURE2D_DESC plane{shape.width, shape.height, shape.levels, shape.layers, format,
                                   {1, 0},      usage,        uses,         access};
  const D3D11_TEXTURE3D_DESC volume{shape.width, shape.height, shape.depth, shape.levels,
                                    format,      usage,        uses,        access};
  ComPtr<ID3D11Texture1D> first;
  ComPtr<ID3D11Texture2D> second;
  ComPtr<ID3D11Texture3D> third;
  check(shape.rank() == 1   ? device.CreateTexture1D(&line, nullptr, first.GetAddressOf())
        : shape.rank() == 2 ? device.CreateTexture2D(&plane, nullptr, second.GetAddressOf())
                            : device.CreateTexture3D(&volume, nullptr, third.GetAddressOf()),
        "make an image");
  if (first) return first;
  if (second) return second;
  return third;
}

template <class Texture, class Desc>
std::unique_ptr<D3d11Texture> wrap_as(ID3D11Resource& texture, TicFormat format) {
  Desc desc{};
  static_cast<Texture&>(texture).GetDesc(&desc);
  TextureShape shape{{TIC_FORMAT_NONE, desc.Width}, desc.MipLevels};
  UINT samples = 1;
  if constexpr (requires { desc.Height; }) shape.height = desc.Height;
  if constexpr (requires { desc.Depth; }) shape.depth = desc.Depth;
  if constexpr (requires { desc.ArraySize; }) shape.layers = desc.ArraySize;
  if constexpr (requires { desc.SampleDesc; }) samples = desc.SampleDesc.Count;
  shape.format = format_of(desc.Format, format, samples);
  gpu::check_shape(shape);
  auto wrapped = std::make_unique<D3d11Texture>(texture, shape, desc.Format, desc.BindFlags);
  // A copy to a depth texture would also overwrite its stencil.
  wrapped->takes_copies = desc.Usage != D3D11_USAGE_IMMUTABLE && shape.format != TIC_FORMAT_DEPTH24;
  return wrapped;
}

// Calls `visit` with the bytes of each row, in a texture for the host and in `packed`.
void for_each_row(ID3D11DeviceContext& context, ID3D11Resource& staging, const TextureShape& shape,
                  D3D11_MAP access, std::byte* packed, const auto& visit) {
  const size_t texel = texel_size(shape.format), row = texel * shape.width;
  gpu::for_each_part(shape, [&](const gpu::ImagePart& part) {
    const UINT number = part.level + part.layer * shape.levels;
    D3D11_MAPPED_SUBRESOURCE view{};
    check(context.Map(&staging, number, access, 0, &view), "copy an image");
    for (size_t z = 0; z < part.depth; ++z) {
      for (size_t y = 0; y < part.height; ++y) {
        visit(static_cast<std::byte*>(view.pData) + z * view.DepthPitch + y * view.RowPitch,
              packed + part.offset + (z * shape.height + y) * row, part.width * texel);
      }
    }
    context.Unmap(&staging, number);
  });
}

void read_buffer(ID3D11Device& device, ID3D11DeviceContext& context, const gpu::Range& from, std::byte* to) {
  const D3D11_BUFFER_DESC desc{static_cast<UINT>(from.size), D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
  ComPtr<ID3D11Buffer> staging;
  check(device.CreateBuffer(&desc, nullptr, staging.GetAddressOf()), "copy an image");
  const D3D11_BOX box = box_of(from.offset, from.size);
  context.CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, from_handle<ID3D11Buffer>(from.buffer->handle), 0,
                                &box);
  D3D11_MAPPED_SUBRESOURCE view{};
  check(context.Map(staging.Get(), 0, D3D11_MAP_READ, 0, &view), "copy an image");
  std::memcpy(to, view.pData, from.size);
  context.Unmap(staging.Get(), 0);
}

}  // namespace

std::unique_ptr<D3d11Texture> D3d11Texture::wrap(ID3D11Resource& texture, TicFormat format) {
  D3D11_RESOURCE_DIMENSION dimension{};
  texture.GetType(&dimension);
  switch (dimension) {
    case D3D11_RESOURCE_DIMENSION_TEXTURE1D:
      return wrap_as<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>(texture, format);
    case D3D11_RESOURCE_DIMENSION_TEXTURE2D:
      return wrap_as<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>(texture, format);
    case D3D11_RESOURCE_DIMENSION_TEXTURE3D:
      return wrap_as<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>(texture, format);
    default: fail(TIC_INVALID_ARGUMENT, "the resource is not a texture");
  }
}

std::unique_ptr<D3d11Texture> D3d11Texture::make(ID3D11Device& device, const TextureShape& shape,
                                                 bool is_storable) {
  const UINT uses = D3D11_BIND_SHADER_RESOURCE | (is_storable ? D3D11_BIND_UNORDERED_ACCESS : 0);
  const DXGI_FORMAT format = view_format(shape.format);
  return std::make_unique<D3d11Texture>(*create_texture(device, shape, format, uses).Get(), shape, format,
                                        uses);
}

bool D3d11Texture::allows(const ImageBinding& binding) const {
  return (uses_ & (binding.is_storage() ? D3D11_BIND_UNORDERED_ACCESS : D3D11_BIND_SHADER_RESOURCE)) != 0;
}

ComPtr<ID3D11ShaderResourceView> D3d11Texture::read_view(ID3D11Device& device,
                                                         const ImageBinding& binding) const {
  D3D11_SHADER_RESOURCE_VIEW_DESC desc{view_format(shape.format),
                                       view_dimension<D3D11_SRV_DIMENSION>(shape, binding)};
  // The other kinds start with the same two members.
  desc.Texture2DArray = {0, binding.has_levels ? shape.levels : 1, 0, shape.layers};
  ComPtr<ID3D11ShaderResourceView> view;
  check(device.CreateShaderResourceView(texture_.Get(), &desc, view.GetAddressOf()), "bind an image");
  return view;
}

ComPtr<ID3D11UnorderedAccessView> D3d11Texture::storage_view(ID3D11Device& device,
                                                             const ImageBinding& binding, UINT level) const {
  D3D11_UNORDERED_ACCESS_VIEW_DESC desc{view_format(shape.format),
                                        view_dimension<D3D11_UAV_DIMENSION>(shape, binding)};
  // A volume has its slices where an array has its layers.
  desc.Texture2DArray = {level, 0, shape.rank() == 3 ? gpu::part_of(shape, level, 0).depth : shape.layers};
  ComPtr<ID3D11UnorderedAccessView> view;
  check(device.CreateUnorderedAccessView(texture_.Get(), &desc, view.GetAddressOf()), "bind an image");
  return view;
}

void D3d11Texture::copy(ID3D11Device& device, ID3D11DeviceContext& context, const gpu::Range& texels,
                        gpu::Direction direction) const {
  if (direction == gpu::Direction::to_image && !takes_copies)
    fail(TIC_INVALID_ARGUMENT, "the texture cannot be written, since it is immutable or has a stencil");
  const ComPtr<ID3D11Resource> staging = create_texture(device, shape, format_, 0);
  std::vector<std::byte> packed(texels.size);
  if (direction == gpu::Direction::to_image) {
    read_buffer(device, context, texels, packed.data());
    for_each_row(context, *staging.Get(), shape, D3D11_MAP_WRITE, packed.data(),
                 [](std::byte* own, const std::byte* row, size_t size) { std::memcpy(own, row, size); });
    return context.CopyResource(texture_.Get(), staging.Get());
  }
  context.CopyResource(staging.Get(), texture_.Get());
  for_each_row(context, *staging.Get(), shape, D3D11_MAP_READ, packed.data(),
               [](const std::byte* own, std::byte* row, size_t size) { std::memcpy(row, own, size); });
  const D3D11_BOX box = box_of(texels.offset, texels.size);
  context.UpdateSubresource(from_handle<ID3D11Buffer>(texels.buffer->handle), 0, &box, packed.data(), 0, 0);
}

}  // namespace tic::rt::direct3d
