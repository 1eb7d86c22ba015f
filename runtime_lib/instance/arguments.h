// Checks a launch's arguments against the kernel's parameters, once for all devices, and packs them.
#pragma once

#include "devices/device.h"

namespace tic::rt {

class Instance;

// Fails unless a caller's struct of `given` bytes can be read as one of `known` bytes. A larger one comes
// from a newer header, and is fine as long as the members that this runtime does not know are zero.
void check_struct_size(const void* data, size_t given, size_t known, const char* name);

// Describes a caller's type, given as in TicArgument, if it cannot stand for `type`. Otherwise it is empty.
std::string mismatch(const TicType& type, TicScalar scalar, size_t rows, size_t columns);

// Keeps its storage from launch to launch.
class ArgumentPacker {
 public:
  ArgumentPacker(const Bundle& bundle, const Target& target);

  // The result is valid until the next call.
  Launch pack(const Kernel& kernel, const KernelCode& code, const TicArgument* arguments, size_t count,
              const Instance& callee);
  // Has room for what the kernel's setup passes, in whole words.
  std::byte* block() { return block_.data(); }

 private:
  std::vector<std::byte> block_;
  std::vector<ArrayView> arrays_;
};

}  // namespace tic::rt
