// Copies between a caller's texture and a buffer of packed texels. For use inside jobs.
#pragma once

#include "devices/opengl/context.h"

namespace tic::rt::opengl {

struct Texture {
  GLuint name;
  TicImageShape shape;
};

// Fails unless the texture has that shape.
void check_texture(Context& gl, const Texture& texture);

void copy_to_buffer(Context& gl, const Texture& texture, GLuint buffer);
void copy_from_buffer(Context& gl, const Texture& texture, GLuint buffer);

}  // namespace tic::rt::opengl
