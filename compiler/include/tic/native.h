// Native mode: the kernel language as ordinary serial C++, which <tic/lang.h> gives when TIC_NATIVE is
// defined. The headers in native/ define what those in lang/ leave to tic.
#pragma once

#include <stdio.h>
#include <tic/math.h>

#include <charconv>
#include <initializer_list>

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
#else
// Stand-ins for what the headers in lang/ take from Clang. No standard header may follow them.
#define delete(reason) delete
#define __is_integral(T) ::tic::detail::is_integer<T>
#define __is_floating_point(T) ::tic::detail::is_float<T>
#define __is_arithmetic(T) (__is_integral(T) || __is_floating_point(T))
#endif

#include <tic/lang/random.h>
#include <tic/lang/textures.h>
#include <tic/native/atomics.h>
#include <tic/native/gradients.h>
#include <tic/native/layouts.h>
#include <tic/native/loops.h>
#include <tic/native/messages.h>

#ifdef __clang__
#pragma clang diagnostic pop
#else
#undef delete
#undef __is_integral
#undef __is_floating_point
#undef __is_arithmetic
#endif

namespace tic::native {

// Makes the program a fresh instance: zero fields, no active cell, and the start of the seed's random
// numbers.
inline void reset(u64 seed = 0) {
  using namespace detail::serial;
  for (Allocation* field = dense_fields; field != nullptr; field = field->next)
    __builtin_memset(field->data, 0, field->size);
  for (Level* tree = trees; tree != nullptr; tree = tree->next_tree) clear(*tree->only_block);
  instance = {.seed = seed};
}

}  // namespace tic::native
