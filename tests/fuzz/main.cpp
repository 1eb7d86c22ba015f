// The entry points for libFuzzer. TIC_FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>
#include <new>

#include "target.h"

using namespace tic::fuzz;

namespace {

const Target& chosen_target() {
  const char* name = std::getenv("TIC_FUZZ_TARGET");
  return target_named(name != nullptr ? name : "");
}

std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// The sanitizer's own ends the process when it has no memory, but a user may ask for a huge array.
void* operator new(size_t size) {
  void* memory = std::malloc(size);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_target().accepts(text_of(data, size));
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Random random(seed);
  const auto mutate = chosen_target().mutate;
  if (mutate == nullptr || random() % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  return mutate(text_of(data, size), random).copy(reinterpret_cast<char*>(data), room);
}
// NOLINTEND(readability-identifier-naming)
