// Prints what the math header computes. With WITHOUT_EXTENSIONS, it sees a compiler that is neither GCC nor
// Clang.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#ifdef WITHOUT_EXTENSIONS
#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#undef __GNUC__
#undef __clang__
#endif

#include <tic/math.h>

#include <tic/typed.hpp>

int main() {
  using namespace tic;
  u32 bits = 1;
  for (int k = 0; k < 20000; ++k) {
    bits = bits * 1664525 + 1013904223;
    const u32 few = bits >> (k % 32);
    const float x = std::ldexp(static_cast<float>(static_cast<int>(bits)), k % 50 - 60);
    const f16 half = static_cast<f16>(x);
    std::printf("%d %d %d %a %a %a %a\n", popcount(few), countl_zero(few), countr_zero(u64(few) << 9),
                double(float(half)), double(tic::floor(x)), double(tic::sin(x)),
                double(length(vec3(x, 1, 2))));
  }
}
