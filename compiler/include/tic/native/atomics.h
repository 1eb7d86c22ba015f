// With one thread, an atomic update is a plain one.
#pragma once

#include <tic/lang/atomics.h>

namespace tic {
namespace detail::serial {

template <class T>
struct Underlying {
  using Type = T;
};
template <class T>
  requires(__is_enum(T))
struct Underlying<T> {
  using Type = __underlying_type(T);
};

}  // namespace detail::serial

#define TIC_ATOMIC(name, Constraint, update)                     \
  template <detail::Constraint T>                                \
  T name(T& target, typename detail::Exactly<T>::Type value) {   \
    using Number = typename detail::serial::Underlying<T>::Type; \
    const Number old = Number(target), operand = Number(value);  \
    target = T(Number(update));                                  \
    return T(old);                                               \
  }
TIC_ATOMIC(atomic_add, AtomicScalar, old + operand)
TIC_ATOMIC(atomic_min, AtomicScalar, operand < old ? operand : old)
TIC_ATOMIC(atomic_max, AtomicScalar, old < operand ? operand : old)
TIC_ATOMIC(atomic_and, Integer, (old & operand))
TIC_ATOMIC(atomic_or, Integer, old | operand)
TIC_ATOMIC(atomic_xor, Integer, old ^ operand)
TIC_ATOMIC(atomic_exchange, AtomicScalar, operand)
#undef TIC_ATOMIC

template <detail::AtomicScalar T>
T atomic_cas(T& target, typename detail::Exactly<T>::Type expected,
             typename detail::Exactly<T>::Type desired) {
  T old = target;
  if (__builtin_memcmp(&old, &expected, sizeof old) == 0) target = desired;
  return old;
}

}  // namespace tic
