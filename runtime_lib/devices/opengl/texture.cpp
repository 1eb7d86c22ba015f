#include "devices/opengl/texture.h"

#include "devices/opengl/formats.h"
#include "error.h"

namespace tic::rt::opengl {
namespace {

// The settings of one direction of transfer. The first is an alignment, and the others are 0 by default.
struct PixelStore {
  GLenum buffer, buffer_query;
  std::array<GLenum, 7> settings;
};
constexpr PixelStore pack{GL_PIXEL_PACK_BUFFER,
                          GL_PIXEL_PACK_BUFFER_BINDING,
                          {GL_PACK_ALIGNMENT, GL_PACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                           GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES}};
constexpr PixelStore unpack{
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
     GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES}};

size_t kind_of(const TextureShape& shape) { return shape.is_layered ? 3 : shape.rank() - 1; }

}  // namespace

GLenum Texture::target() const {
  constexpr GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY};
  return targets[kind_of(shape)];
}

GLenum Texture::binding_query() const {
  constexpr GLenum queries[] = {GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D,
                                GL_TEXTURE_BINDING_2D_ARRAY};
  return queries[kind_of(shape)];
}

Texture::Texture(Context& gl, const TextureShape& shape) : Image(0, shape), gl_(gl) {
  gl.check("run earlier commands");
  GLuint made = 0;
  gl.glGenTextures(1, &made);
  owned_ = {gl, made};
  handle = made;
  const GLenum format = opengl_format(shape.format).internal;
  while_bound([&] {
    if (target() == GL_TEXTURE_1D)
      gl.glTexStorage1D(target(), shape.levels, format, shape.width);
    else if (target() == GL_TEXTURE_2D)
      gl.glTexStorage2D(target(), shape.levels, format, shape.width, shape.height);
    else
      gl.glTexStorage3D(target(), shape.levels, format, shape.width, shape.height,
                        std::max(shape.depth, shape.layers));
    // With the default filters, one of integers would be incomplete.
    gl.glTexParameteri(target(), GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl.glTexParameteri(target(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  });
  gl.check("make a texture");
}

Texture::Texture(Context& gl, GLuint callers, const TicImageShape& given) : Image(callers, {given}), gl_(gl) {
  if (gl.api().is_es()) fail(TIC_UNSUPPORTED, "OpenGL ES cannot copy a texture to a buffer; wrap a buffer");
  shape.is_layered = shape.rank() == 2 && gl.glIsTexture(callers) && !while_bound([] {});
  if (shape.is_layered) while_bound([&] { shape.layers = level_parameter(0, GL_TEXTURE_DEPTH); });
  check();
  while_bound([&] { shape.levels = std::max(count_levels(), 1u); });
}

// Gives false if the texture has another target.
bool Texture::while_bound(Job job) const {
  const GLuint callers = gl_.integer(binding_query());
  gl_.glBindTexture(target(), name());
  const bool is_bound = gl_.integer(binding_query()) == name();
  if (is_bound)
    job();
  else
    gl_.glGetError();
  gl_.glBindTexture(target(), callers);
  return is_bound;
}

GLint Texture::parameter(GLenum what) const {
  GLint value = 0;
  gl_.glGetTexParameteriv(target(), what, &value);
  return value;
}

GLint Texture::level_parameter(uint32_t level, GLenum what) const {
  GLint value = 0;
  gl_.glGetTexLevelParameteriv(target(), static_cast<GLint>(level), what, &value);
  return value;
}

bool Texture::has_level(uint32_t level) const {
  auto has = [&](GLenum what, size_t wanted) { return std::cmp_equal(level_parameter(level, what), wanted); };
  const TexelFormat& format = opengl_format(shape.format);
  const FormatInfo& info = info_of(shape.format);
  const gpu::ImagePart part = gpu::part_of(shape, level, 0);
  // For an unsized format, the driver has chosen the channels.
  const bool is_unsized_alike =
      shape.format <= TIC_FORMAT_RGBA16 && has(GL_TEXTURE_INTERNAL_FORMAT, format.channels) &&
      has(GL_TEXTURE_RED_SIZE, 8 * texel_size(shape.format) / info.scalar_count) &&
      has(GL_TEXTURE_RED_TYPE, info.kind == FormatInfo::Kind::normalised ? GL_UNSIGNED_NORMALIZED : GL_FLOAT);
  return (is_unsized_alike || has(GL_TEXTURE_INTERNAL_FORMAT, format.internal) ||
          has(GL_TEXTURE_INTERNAL_FORMAT, format.with_stencil)) &&
         has(GL_TEXTURE_WIDTH, part.width) && has(GL_TEXTURE_HEIGHT, part.height) &&
         has(GL_TEXTURE_DEPTH, std::max(part.depth, shape.layers));
}

// 0 unless it has all that a filter between levels needs.
uint32_t Texture::count_levels() const {
  uint32_t wanted = std::min<uint32_t>(gpu::most_levels(shape) - 1, parameter(GL_TEXTURE_MAX_LEVEL)) + 1;
  if (parameter(GL_TEXTURE_IMMUTABLE_FORMAT) != 0)
    return std::min<uint32_t>(wanted, parameter(GL_TEXTURE_IMMUTABLE_LEVELS));
  for (uint32_t level = 1; level < wanted; ++level)
    if (!has_level(level)) return 0;
  return wanted;
}

// The caller may have given it another size or format since it was wrapped, as on a resize.
void Texture::check() const {
  bool matches = owned_ != 0;
  if (!matches && gl_.glIsTexture(name()))
    while_bound([&] { matches = has_level(0) && has_level(shape.levels - 1); });
  if (!matches)
    fail(TIC_INVALID_ARGUMENT, name(), " is not a texture of ", shape.width, " x ", shape.height, " x ",
         shape.depth, " in ", format_name(shape.format),
         "; no other internal format will do, not even an sRGB or depth one of that size");
}

bool Texture::can_make(const Context& gl, const TextureShape& shape) {
  return !gl.api().is_es() && !is_depth(shape.format) &&
         std::max({shape.width, shape.height, shape.depth}) <=
             gl.integer(shape.rank() == 3 ? GL_MAX_3D_TEXTURE_SIZE : GL_MAX_TEXTURE_SIZE) &&
         shape.layers <= gl.integer(GL_MAX_ARRAY_TEXTURE_LAYERS);
}

// The caller's own settings must not change what a kernel reads, nor leave the texture incomplete.
bool Texture::can_bind(const ImageBinding& binding) const {
  check();
  bool can = binding.has_layers == shape.is_layered;
  if (!can || owned_) return can;
  while_bound([&] {
    auto is = [&](GLenum what, GLenum wanted) { return std::cmp_equal(parameter(what), wanted); };
    const TexelFormat& format = opengl_format(shape.format);
    const uint32_t levels = count_levels();
    can = is(GL_TEXTURE_BASE_LEVEL, 0) && (shape.levels == 1 || levels >= shape.levels);
    if (binding.is_storage()) {
      const bool is_nearest = is(GL_TEXTURE_MIN_FILTER, GL_NEAREST);
      can &= std::cmp_equal(level_parameter(0, GL_TEXTURE_INTERNAL_FORMAT), format.internal) &&
             (levels > 0 || is_nearest || is(GL_TEXTURE_MIN_FILTER, GL_LINEAR)) &&
             (!holds_integers(shape.format) ||
              (is(GL_TEXTURE_MAG_FILTER, GL_NEAREST) &&
               (is_nearest || is(GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST))));
    } else {
      can &= is(GL_TEXTURE_SWIZZLE_R, GL_RED) && is(GL_TEXTURE_SWIZZLE_G, GL_GREEN) &&
             is(GL_TEXTURE_SWIZZLE_B, GL_BLUE) && is(GL_TEXTURE_SWIZZLE_A, GL_ALPHA) &&
             is(GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
    }
  });
  return can;
}

void Texture::upload(size_t offset, const gpu::ImagePart& part) const {
  const auto [internal, channels, type, with_stencil] = opengl_format(shape.format);
  const auto* from = reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
  const auto [level, layer, width, height, depth, own_offset] = part;
  if (target() == GL_TEXTURE_1D)
    gl_.glTexSubImage1D(target(), level, 0, width, channels, type, from);
  else if (target() == GL_TEXTURE_2D)
    gl_.glTexSubImage2D(target(), level, 0, 0, width, height, channels, type, from);
  else
    gl_.glTexSubImage3D(target(), level, 0, 0, 0, width, height, std::max(depth, shape.layers), channels,
                        type, from);
}

// Each call moves one level of all the layers.
void Texture::copy(const gpu::Range& texels, gpu::Direction direction) const {
  check();
  const TexelFormat& format = opengl_format(shape.format);
  if (format.type == 0)
    fail(TIC_UNSUPPORTED, "a texture of ", format_name(shape.format),
         " has to be copied here, which OpenGL cannot do; use depth32f, or see why with --remarks");
  const PixelStore& store = direction == gpu::Direction::to_buffer ? pack : unpack;
  const auto row = static_cast<GLint>(shape.height > 0 ? shape.width : 0);
  const auto slice = static_cast<GLint>(shape.is_layered  ? start_of_level(shape.height, shape.levels)
                                        : shape.depth > 0 ? shape.height
                                                          : 0);
  const std::array<GLint, 7> ours{1, 0, row, slice};
  const GLuint callers_buffer = gl_.integer(store.buffer_query);
  std::array<GLint, 7> callers{};
  for (size_t i = 0; i < callers.size(); ++i) {
    callers[i] = gl_.integer(store.settings[i]);
    gl_.glPixelStorei(store.settings[i], ours[i]);
  }
  gl_.glMemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
  gl_.glBindBuffer(store.buffer, texels.buffer->handle);
  while_bound([&] {
    for (uint32_t level = 0; level < shape.levels; ++level) {
      const gpu::ImagePart part = gpu::part_of(shape, level, 0);
      const size_t offset = texels.offset + part.offset;
      if (direction == gpu::Direction::to_image)
        upload(offset, part);
      else  // NOLINTNEXTLINE(performance-no-int-to-ptr)
        gl_.glGetTexImage(target(), level, format.channels, format.type, reinterpret_cast<void*>(offset));
    }
  });
  gl_.glBindBuffer(store.buffer, callers_buffer);
  for (size_t i = 0; i < callers.size(); ++i) gl_.glPixelStorei(store.settings[i], callers[i]);
}

}  // namespace tic::rt::opengl
