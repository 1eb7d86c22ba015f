#include "devices/direct3d/formats.h"

namespace tic::rt::direct3d {
namespace {

struct Names {
  DXGI_FORMAT view, typeless, as_depth = DXGI_FORMAT_UNKNOWN;
};

#define TIC_NAMES(channels, numbers) {DXGI_FORMAT_##channels##_##numbers, DXGI_FORMAT_##channels##_TYPELESS}
#define TIC_THREE(bits, numbers)                                     \
  TIC_NAMES(R##bits, numbers), TIC_NAMES(R##bits##G##bits, numbers), \
      TIC_NAMES(R##bits##G##bits##B##bits##A##bits, numbers)
// Indexed by TicFormat.
constexpr Names formats[] = {
    {},
    TIC_THREE(8, UNORM),
    TIC_THREE(16, FLOAT),
    TIC_THREE(32, FLOAT),
    TIC_THREE(16, UNORM),
    TIC_THREE(8, UINT),
    TIC_THREE(16, UINT),
    TIC_THREE(32, UINT),
    TIC_THREE(8, SINT),
    TIC_THREE(16, SINT),
    TIC_THREE(32, SINT),
    TIC_NAMES(R8G8B8A8, UNORM_SRGB),
    TIC_NAMES(B8G8R8A8, UNORM),
    TIC_NAMES(B8G8R8A8, UNORM_SRGB),
    TIC_NAMES(R10G10B10A2, UNORM),
    {DXGI_FORMAT_R11G11B10_FLOAT, DXGI_FORMAT_R11G11B10_FLOAT},
    {DXGI_FORMAT_R16_UNORM, DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_D16_UNORM},
    {DXGI_FORMAT_R24_UNORM_X8_TYPELESS, DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_D24_UNORM_S8_UINT},
    {DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_D32_FLOAT}};
#undef TIC_THREE
#undef TIC_NAMES
static_assert(std::size(formats) == TIC_FORMAT_DEPTH32F + 1);

}  // namespace

DXGI_FORMAT view_format(TicFormat format) { return formats[format].view; }

TicFormat format_of(DXGI_FORMAT own, TicFormat wanted, uint32_t samples) {
  if (samples != 1)
    fail(TIC_UNSUPPORTED, "kernels cannot use a texture with ", samples, " samples; resolve it first");
  bool is_typeless = false;
  for (size_t k = 1; k < std::size(formats); ++k) {
    const bool is_typed = own == formats[k].view || own == formats[k].as_depth;
    is_typeless |= own == formats[k].typeless;
    if (wanted == TIC_FORMAT_NONE
            ? is_typed
            : k == static_cast<size_t>(wanted) && (is_typed || own == formats[k].typeless))
      return static_cast<TicFormat>(k);
  }
  fail(TIC_INVALID_ARGUMENT, "a texture of DXGI_FORMAT ", static_cast<int>(own),
       wanted != TIC_FORMAT_NONE ? concat(" cannot be viewed as ", format_name(wanted))
       : is_typeless             ? " is typeless, so name its format"
                                 : " has no TicFormat; copy it to one that has");
}

bool is_within_limits(const TextureShape& shape) {
  const uint32_t longest =
      shape.rank() == 3 ? D3D11_REQ_TEXTURE3D_U_V_OR_W_DIMENSION : D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION;
  // A texture of this format can only be a depth buffer's.
  return shape.format != TIC_FORMAT_DEPTH24 && shape.width > 0 &&
         std::max({shape.width, shape.height, shape.depth}) <= longest &&
         shape.layers <= D3D11_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION;
}

bool FormatSupport::allows(const ImageBinding& binding, const TextureShape& shape) const {
  const UINT dimension = D3D11_FORMAT_SUPPORT_TEXTURE1D << (shape.rank() - 1);
  if ((first & dimension) == 0) return false;
  if (!binding.is_storage())
    return (first & (binding.is_linear() ? D3D11_FORMAT_SUPPORT_SHADER_SAMPLE
                                         : D3D11_FORMAT_SUPPORT_SHADER_LOAD)) != 0;
  const bool is_one_word =
      shape.format == TIC_FORMAT_R32F || shape.format == TIC_FORMAT_R32UI || shape.format == TIC_FORMAT_R32I;
  return allows_stores() &&
         (binding.only_stores || is_one_word || (second & D3D11_FORMAT_SUPPORT2_UAV_TYPED_LOAD) != 0);
}

}  // namespace tic::rt::direct3d
