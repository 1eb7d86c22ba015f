// What a context's driver is and can do.
#pragma once

#include <tic/runtime.h>

#include <vector>

#include "devices/opengl/driver.h"

namespace tic::rt::opengl {

struct Properties {
  std::string name, driver;
  std::vector<const char*> capabilities;  // as the manifest names them
  TicLimits limits{};
};

// Asks the current context. With `minimum_limits`, the limits are the lowest that `api` allows.
Properties read_properties(const Functions& gl, const Api& api, bool minimum_limits);

// `renderer` is GL_RENDERER.
bool is_software(std::string_view renderer);

}  // namespace tic::rt::opengl
