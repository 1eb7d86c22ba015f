// Passes the engine's own vector of GLM-based structs to a kernel.
#include <physics.h>

#include <cstdio>
#include <vector>

#include "body.h"

int main() {
  auto device = tic::runtime::Device::create("cpu");
  auto bundle = physics::load_bundle();
  auto instance = physics::Instance::create(*device, *bundle);
  if (!instance) {
    std::puts(instance.message().c_str());
    return 1;
  }

  std::vector<engine::Body> bodies(100, {glm::vec3(0, 1, 0), glm::vec3(1, 0, 0), "ball", 0, 0});
  int bounces = 0;
  for (int frame = 0; frame < 120; ++frame) {
    auto counted = physics::step_finely(*instance, {bodies, glm::vec3(0, -10, 0)}, 1.0F / 60).result();
    if (!counted) {
      std::puts(counted.message().c_str());
      return 1;
    }
    bounces += *counted;
  }
  std::printf("%d bounces; the %s lies at x = %.1f\n", bounces, bodies[0].name, bodies[0].position.x);
}
