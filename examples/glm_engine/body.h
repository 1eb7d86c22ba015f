// The engine's own header, which knows nothing of tic.
#pragma once

#include <glm/glm.hpp>

namespace engine {

struct Body {
  glm::vec3 position{0}, velocity{0};
  const char* name = nullptr;
  unsigned bounces : 12, is_asleep : 1;

  void fall(glm::vec3 gravity, float dt) {
    velocity += gravity * dt;
    position += velocity * dt;
  }
};

}  // namespace engine
