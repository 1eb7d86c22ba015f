// For the test programs that the hardware check takes to another machine.
#pragma once

#include <cstdlib>
#include <string>

// Where a file of the source or build tree is now: at its whole path, under TIC_TEST_ROOT if that is set.
inline std::string relocated(const std::string& path) {
  const char* root = std::getenv("TIC_TEST_ROOT");
  return (root ? root : "") + path;
}
