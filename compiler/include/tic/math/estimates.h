// How the library lets a GPU use its own instruction for a function, under --fast-math.
#pragma once

namespace tic::detail {

// In the order of the compiler's own list.
enum class Estimated { sin, cos, exp2, log2, log };

#if defined(__TIC__) && defined(__TIC_FAST_MATH__)
template <Estimated Function>
[[clang::annotate("tic.estimate")]] float estimate(float result, float argument);
#endif

// `result` is that function of `argument`, as software computes it.
template <Estimated Function, class T>
constexpr T or_hardware(T result, [[maybe_unused]] T argument) {
#if defined(__TIC__) && defined(__TIC_FAST_MATH__)
  if constexpr (sizeof(T) == 4)
    if (!__builtin_is_constant_evaluated()) return estimate<Function>(result, argument);
#endif
  return result;
}

}  // namespace tic::detail
