// Readings of the device's clock, through timer queries.
#pragma once

#include "devices/opengl/context.h"
#include "gpu/backend.h"

namespace tic::rt::opengl {

// Null if the context has no clock, as in OpenGL ES.
std::unique_ptr<gpu::Timestamps> make_timer_queries(Context& gl, size_t count);

}  // namespace tic::rt::opengl
