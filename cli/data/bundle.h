// The runtime as the commands use it: failures as errors, and reflection as text.
#pragma once

#include <filesystem>
#include <string>
#include <tic/runtime.hpp>
#include <utility>

#include "cli/data/type.h"
#include "cli/error.h"

namespace tic::cli {

inline void require(const runtime::Status& status) {
  if (!status) fail(status.message());
}

template <class T>
T value_of(runtime::Result<T> result) {
  require(result);
  return *std::move(result);
}

// With `runs_c`, it also compiles and links the bundle's C, if it has any.
runtime::Bundle load_bundle(const std::filesystem::path& folder, bool runs_c = false);

// Null if the bundle has no code for it.
const TicTarget* find_target(const runtime::Bundle& bundle, const std::string& name);

Shape shape_of(const TicField& field);

// As in the source: `float drift(Array<const vec3> wind, float dt)`.
std::string signature(const TicKernel& kernel);

}  // namespace tic::cli
