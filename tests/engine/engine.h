// What the tests of this folder share.
#pragma once

#include <effects.h>

#include "../tree_paths.h"
#include "support.h"

// All, unless TIC_TEST_TARGET names one.
inline std::vector<const char*> engine_targets() {
  if (const char* named = std::getenv("TIC_TEST_TARGET")) return {named};
  return {"cpu", "vulkan", "opengl", "cuda", "gles"};
}

// Runs the rest of the test case once for each.
#define EACH_TARGET(target)                                          \
  const char* const target = GENERATE(from_range(engine_targets())); \
  CAPTURE(target)

inline effects::Instance effects_on(const Device& device, const TicInstanceDesc& desc = {}) {
  return unwrap(effects::Instance::create(device, unwrap(effects::load_bundle()), desc));
}

inline std::string folder_of(const std::string& bundle) {
  return relocated(TIC_ENGINE_BUNDLES "/" + bundle + ".tic");
}

// Calls a function of the C API whose last parameter is a new handle.
template <class Owner, class Function, class... Arguments>
Owner made_by(Function function, Arguments... arguments) {
  decltype(Owner().get()) handle = nullptr;
  expect_ok(function(arguments..., &handle));
  return Owner(handle);
}

// Keeps what is logged while it exists.
struct Log {
  Log() {
    tic_set_log([](void* user, TicLogLevel level,
                   const char* text) { static_cast<Log*>(user)->lines[level].emplace_back(text); },
                this);
  }
  ~Log() { tic_set_log(nullptr, nullptr); }

  std::map<TicLogLevel, std::vector<std::string>> lines;
};

using Texel = tic::vec<uint8_t, 4>;

// An image of 3 x 2 texels whose red was 55, after `invert`.
inline void expect_inverted(const void* texels) {
  for (int i = 0; i < 6; ++i) CHECK((static_cast<const Texel*>(texels)[i] == Texel(200, i % 3, i / 3, 255)));
}
