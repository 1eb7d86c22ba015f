#include "devices/opengl/texture.h"

#include <algorithm>

#include "bundle/types.h"
#include "error.h"

namespace tic::rt::opengl {
namespace {

// The settings of one direction of transfer. Packed texels need the first at 1 and the others at 0.
struct Direction {
  GLenum buffer, buffer_query;
  std::array<GLenum, 7> settings;
};
constexpr Direction pack{GL_PIXEL_PACK_BUFFER,
                         GL_PIXEL_PACK_BUFFER_BINDING,
                         {GL_PACK_ALIGNMENT, GL_PACK_SWAP_BYTES, GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                          GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_IMAGES}};
constexpr Direction unpack{
    GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    {GL_UNPACK_ALIGNMENT, GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
     GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES}};

constexpr GLenum layouts[] = {GL_RED, GL_RG, GL_RGBA};
constexpr GLenum sized_formats[3][3] = {
    {GL_R8, GL_RG8, GL_RGBA8}, {GL_R16F, GL_RG16F, GL_RGBA16F}, {GL_R32F, GL_RG32F, GL_RGBA32F}};

size_t last_axis(const TicImageShape& shape) { return (shape.height > 0) + (shape.depth > 0); }

// `action` gets the texture's target. Gives false if the texture cannot be bound to that.
bool with_texture_bound(Context& gl, const Texture& texture, const auto& action) {
  constexpr GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D};
  constexpr GLenum queries[] = {GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D};
  const size_t axis = last_axis(texture.shape);
  const GLuint callers = gl.integer(queries[axis]);
  gl.glBindTexture(targets[axis], texture.name);
  const bool is_bound = gl.integer(queries[axis]) == texture.name;
  if (is_bound) action(targets[axis]);
  gl.glBindTexture(targets[axis], callers);
  return is_bound;
}

// `copy` gets the target, the channels and their type.
void transfer(Context& gl, const Texture& texture, GLuint buffer, const Direction& direction,
              const auto& copy) {
  constexpr GLenum types[] = {GL_UNSIGNED_BYTE, GL_HALF_FLOAT, GL_FLOAT};
  const size_t channels = channel_count(texture.shape.format),
               channel_size = texel_size(texture.shape.format) / channels;
  const GLuint callers_buffer = gl.integer(direction.buffer_query);
  std::array<GLint, 7> callers{};
  for (size_t i = 0; i < callers.size(); ++i) {
    callers[i] = gl.integer(direction.settings[i]);
    gl.glPixelStorei(direction.settings[i], i == 0 ? 1 : 0);
  }
  gl.glMemoryBarrier(GL_PIXEL_BUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
  gl.glBindBuffer(direction.buffer, buffer);
  with_texture_bound(gl, texture,
                     [&](GLenum target) { copy(target, layouts[channels / 2], types[channel_size / 2]); });
  gl.glBindBuffer(direction.buffer, callers_buffer);
  for (size_t i = 0; i < callers.size(); ++i) gl.glPixelStorei(direction.settings[i], callers[i]);
}

}  // namespace

void check_texture(Context& gl, const Texture& texture) {
  if (gl.api().is_es()) fail(TIC_UNSUPPORTED, "OpenGL ES cannot copy a texture to a buffer; wrap a buffer");
  const auto [format, width, height, depth] = texture.shape;
  const size_t channels = channel_count(format), bits = 8 * texel_size(format) / channels;
  bool matches = false;
  if (gl.glIsTexture(texture.name)) {
    const bool was_bound = with_texture_bound(gl, texture, [&](GLenum target) {
      auto has = [&](GLenum what, size_t wanted) {
        GLint found = 0;
        gl.glGetTexLevelParameteriv(target, 0, what, &found);
        return std::cmp_equal(found, wanted);
      };
      // Sizes alone would let sRGB pass. For an unsized format, the driver has chosen them.
      const bool is_plain = has(GL_TEXTURE_INTERNAL_FORMAT, sized_formats[bits / 16][channels / 2]) ||
                            has(GL_TEXTURE_INTERNAL_FORMAT, layouts[channels / 2]);
      matches = is_plain && has(GL_TEXTURE_WIDTH, width) && has(GL_TEXTURE_HEIGHT, std::max(height, 1u)) &&
                has(GL_TEXTURE_DEPTH, std::max(depth, 1u)) &&
                has(GL_TEXTURE_RED_TYPE, bits == 8 ? GL_UNSIGNED_NORMALIZED : GL_FLOAT) &&
                has(GL_TEXTURE_RED_SIZE, bits);
    });
    if (!was_bound) gl.glGetError();  // it has another rank
  }
  if (!matches)
    fail(TIC_INVALID_ARGUMENT, texture.name, " is not a texture of ", width, " x ", height, " x ", depth,
         " in ", format_name(format),
         "; no other internal format will do, not even an sRGB or depth one of that size");
}

void copy_to_buffer(Context& gl, const Texture& texture, GLuint buffer) {
  // The caller may have given it another size or format since, as on a resize.
  check_texture(gl, texture);
  transfer(gl, texture, buffer, pack, [&](GLenum target, GLenum layout, GLenum type) {
    gl.glGetTexImage(target, 0, layout, type, nullptr);
  });
}

void copy_from_buffer(Context& gl, const Texture& texture, GLuint buffer) {
  const auto [format, width, height, depth] = texture.shape;
  transfer(gl, texture, buffer, unpack, [&](GLenum target, GLenum layout, GLenum type) {
    if (target == GL_TEXTURE_1D) gl.glTexSubImage1D(target, 0, 0, width, layout, type, nullptr);
    if (target == GL_TEXTURE_2D) gl.glTexSubImage2D(target, 0, 0, 0, width, height, layout, type, nullptr);
    if (target == GL_TEXTURE_3D)
      gl.glTexSubImage3D(target, 0, 0, 0, 0, width, height, depth, layout, type, nullptr);
  });
}

}  // namespace tic::rt::opengl
