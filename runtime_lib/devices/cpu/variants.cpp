#include "devices/cpu/variants.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "error.h"
#include "system/system.h"

namespace tic::rt::cpu {
namespace {

#if defined(__x86_64__)

constexpr const char* architecture = "x86_64";
// The psABI's levels x86-64-v2, v3 and v4. Each includes those before it.
constexpr const char* all_variants[] = {"sse4.2", "avx2", "avx512"};

struct Leaf {
  explicit Leaf(unsigned leaf) { __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx); }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

bool has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

// The registers that the operating system saves across a context switch (XCR0).
unsigned saved_registers() {
  unsigned low = 0, high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

size_t count_runnable() {
  constexpr unsigned ymm_state = 0x06, zmm_state = 0xe6;
  const Leaf basic(1), structured(7), extended(0x80000001);
  const bool v2 =
      has_all(basic.ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B) &&
      has_all(extended.ecx, bit_LAHF_LM);
  if (!v2) return 0;
  const bool v3 = has_all(basic.ecx, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE) &&
                  has_all(structured.ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
                  has_all(extended.ecx, bit_LZCNT) && has_all(saved_registers(), ymm_state);
  if (!v3) return 1;
  const bool v4 =
      has_all(structured.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL) &&
      has_all(saved_registers(), zmm_state);
  return v4 ? 3 : 2;
}

#elif defined(__aarch64__)

constexpr const char* architecture = "aarch64";
constexpr const char* all_variants[] = {"neon"};

size_t count_runnable() { return 1; }

#else
#error "the runtime needs x86-64 or AArch64"

#endif

}  // namespace

std::string platform() { return concat(architecture, "-", system::name()); }

std::span<const char* const> runnable_variants() {
  static const size_t count = count_runnable();
  return {all_variants, count};
}

const char* choose_variant(const char* wanted) {
  const std::span<const char* const> runnable = runnable_variants();
  if (!wanted) {
    if (runnable.empty()) fail(TIC_NO_DEVICE, "the cpu target needs an x86-64-v2 processor or a later one");
    return runnable.back();
  }
  for (size_t i = 0; i < std::size(all_variants); ++i) {
    if (std::string_view(wanted) != all_variants[i]) continue;
    if (i < runnable.size()) return all_variants[i];
    fail(TIC_NO_DEVICE, "this machine cannot run CPU variant '", wanted,
         "'; it can run: ", comma_list(runnable));
  }
  fail(TIC_INVALID_ARGUMENT, "unknown CPU variant '", wanted,
       "'; the variants are: ", comma_list(all_variants));
}

}  // namespace tic::rt::cpu
