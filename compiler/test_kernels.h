// Which kernels are tests, and the mark by which a host knows that one has run.
#pragma once

#include <cstdint>
#include <string_view>

namespace tic::compiler {

// It is a test if it also has no parameters.
inline bool is_named_as_test(std::string_view name) {
  const size_t qualifier = name.rfind("::");
  return name.substr(qualifier == std::string_view::npos ? 0 : qualifier + 2).starts_with("test_");
}

// A test's last act is to store this in the control word `test_end`, which follows `random_counter`.
inline constexpr int32_t test_end_mark = 0x74657374;
inline constexpr int64_t test_end_offset = 4;

}  // namespace tic::compiler
