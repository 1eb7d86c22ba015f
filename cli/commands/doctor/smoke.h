// The smoke kernel: where it comes from, and what it must give.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <tic/runtime.hpp>
#include <vector>

#include "compiler/compiler.h"

namespace tic::cli {

struct EmbeddedFile {
  const char* name;
  std::string_view contents;
};

// Made by embed.cmake. tic carries smoke.tk, and tic-run its bundles, or nothing if it was built without tic.
std::vector<EmbeddedFile> embedded_smoke_files();

using Builder = std::function<bool(const compiler::Options&, const std::filesystem::path& folder)>;

// Compiles the embedded source for `targets` or, without `build`, loads an embedded bundle. Gives an empty
// handle if nothing is embedded.
runtime::Bundle load_smoke(const Builder& build, const std::vector<compiler::Target>& targets,
                           bool is_exact = false);

// Fails unless every result is what the host computes.
void run_smoke_kernel(const runtime::Device& device, const runtime::Bundle& bundle);

}  // namespace tic::cli
