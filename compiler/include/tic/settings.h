// Settings: numbers that the host chooses when it makes an instance.
//
//   Setting<int> count{1000};
//   Field<vec3, 1> position{count};
#pragma once

#include <tic/lang.h>

namespace tic {
namespace detail {

template <class T>
struct Settable {
  static_assert(is_integer<T> || is_one_of<T, float, double> || __is_enum(T),
                "a setting is a bool, an integer, an enum, a float or a double; give each part of a larger "
                "value a setting of its own");
  using Type = T;
};

}  // namespace detail

// No class could stand in for a number in all that C++ deduces and overloads, so a setting is the number
// itself. tic knows it by this name, and keeps its default from being taken for its value.
#ifdef TIC_NATIVE
template <class T>
using Setting = typename detail::Settable<T>::Type;
#else
template <class T>
using Setting TIC_BUILTIN("setting") = const typename detail::Settable<T>::Type;
#endif

}  // namespace tic

#ifdef TIC_NATIVE
#include <tic/native/settings.h>
#endif
