// Which variants of a bundle's CPU code this machine can run.
#pragma once

#include <span>
#include <string>

namespace tic::rt::cpu {

// As the manifest spells it, such as "x86_64-linux".
std::string platform();

// Slowest first.
std::span<const char* const> runnable_variants();

// The best one if `wanted` is null. Fails if that variant is unknown or would not run.
const char* choose_variant(const char* wanted);

}  // namespace tic::rt::cpu
