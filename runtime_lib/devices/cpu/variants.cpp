#include "devices/cpu/variants.h"

#if defined(_M_X64) && !defined(__GNUC__)
#include <intrin.h>
#elif defined(__x86_64__)
#include <cpuid.h>
#endif

#include <algorithm>

#include "error.h"
#include "system/system.h"

namespace tic::rt::cpu {
namespace {

#if defined(__x86_64__) || defined(_M_X64)

constexpr const char* architecture = "x86_64";
// The psABI's levels x86-64-v2, v3 and v4. Each includes those before it.
constexpr const char* all_variants[] = {"sse4.2", "avx2", "avx512"};

// Zeros for a leaf that the processor lacks.
struct Leaf {
  explicit Leaf(unsigned leaf) {
#ifdef __GNUC__
    __get_cpuid_count(leaf, 0, &eax, &ebx, &ecx, &edx);
#else
    int words[4];
    __cpuid(words, static_cast<int>(leaf & 0x80000000));
    if (static_cast<unsigned>(words[0]) < leaf) return;
    __cpuidex(words, static_cast<int>(leaf), 0);
    ebx = static_cast<unsigned>(words[1]);
    ecx = static_cast<unsigned>(words[2]);
#endif
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// The registers that the operating system saves across a context switch (XCR0).
unsigned saved_registers() {
#ifdef __GNUC__
  unsigned low = 0, high = 0;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#else
  return static_cast<unsigned>(_xgetbv(0));
#endif
}

bool has_all(unsigned word, std::initializer_list<int> bits) {
  return std::ranges::all_of(bits, [&](int bit) { return (word >> bit & 1) != 0; });
}

size_t count_runnable() {
  constexpr int sse3 = 0, ssse3 = 9, fma = 12, cmpxchg16b = 13, sse41 = 19, sse42 = 20, movbe = 22,
                popcnt = 23, osxsave = 27, avx = 28, f16c = 29;
  constexpr int bmi = 3, avx2 = 5, bmi2 = 8, avx512f = 16, avx512dq = 17, avx512cd = 28, avx512bw = 30,
                avx512vl = 31;
  constexpr int lahf = 0, lzcnt = 5;
  constexpr int xmm = 1, ymm = 2, masks = 5, zmm = 6, upper_zmm = 7;
  const Leaf basic(1), structured(7), extended(0x80000001);
  if (!has_all(basic.ecx, {sse3, ssse3, sse41, sse42, popcnt, cmpxchg16b}) || !has_all(extended.ecx, {lahf}))
    return 0;
  const bool v3 = has_all(basic.ecx, {osxsave, avx, fma, f16c, movbe}) &&
                  has_all(structured.ebx, {avx2, bmi, bmi2}) && has_all(extended.ecx, {lzcnt}) &&
                  has_all(saved_registers(), {xmm, ymm});
  if (!v3) return 1;
  const bool v4 = has_all(structured.ebx, {avx512f, avx512bw, avx512cd, avx512dq, avx512vl}) &&
                  has_all(saved_registers(), {masks, zmm, upper_zmm});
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
