// Quantised fields. C++ cannot see a write through a reference, so an element is rounded when it is next
// indexed.
#pragma once

namespace tic::detail {
namespace serial {

template <int Bits, int Exponent>
float round_to_real(float value) {
  constexpr int fraction = Bits - 1 - Exponent, most = (1 << (Exponent - 1)) - 1;
  if (value == 0 || !__builtin_isfinite(value)) return value;
  int own = __builtin_ilogbf(value), scale = (own < 1 - most ? 1 - most : own) - fraction;
  double rounded = __builtin_ldexp(__builtin_rint(__builtin_ldexp(value, -scale)), scale);
  return float(__builtin_fabs(rounded) < __builtin_ldexp(2, most) ? rounded : rounded * __builtin_inf());
}

// `last` is the result of the time before. To round that again could move it, if the code is finer than a
// float.
template <Code Kind, int Bits, int Exponent, class T>
void round_to_code(T& value, T& last, float range) {
  if constexpr (!__is_class(T) && requires { value[0]; }) {
    for (size_t k = 0; k < sizeof value / sizeof value[0]; ++k)
      round_to_code<Kind, Bits, Exponent>(value[k], last[k], range);
  } else if constexpr (__is_class(T)) {
    using Part = decltype(auto(value[0]));
    for (size_t k = 0; k < sizeof(T) / sizeof(Part); ++k)
      round_to_code<Kind, Bits, Exponent>(value[int(k)], last[int(k)], range);
  } else if constexpr (Kind == Code::natural) {
    value = T(u64(value) << (64 - Bits) >> (64 - Bits));
  } else if constexpr (Kind == Code::integer) {
    value = T(i64(u64(value) << (64 - Bits)) >> (64 - Bits));
  } else if constexpr (Kind == Code::real) {
    value = round_to_real<Bits, Exponent>(float(value));
  } else {
    constexpr double top = (i64(1) << (Bits - 1)) - 1;
    double steps = __builtin_rint(value * T(top / range));
    if (value != last)
      last = steps != steps ? 0 : T(int(steps < -top ? -top : steps > top ? top : steps)) * T(range / top);
    value = last;
  }
}

template <class T, int Rank>
void place_any(const Handle& node, vec<int, Rank> origin, const Field<T, Rank>& field) {
  Layouts::place(node, origin, const_cast<Field<T, Rank>&>(field));
}

template <Code Kind, int Bits, int Exponent, class T, int Rank>
void place_any(const Handle& node, vec<int, Rank> origin,
               const Quantized<Kind, Bits, Exponent, T, Rank>& placed) {
  Handle rounding = node;
  rounding.range = placed.range;
  rounding.round = [](char* element, float range) {
    T* pair = reinterpret_cast<T*>(element);
    round_to_code<Kind, Bits, Exponent>(pair[0], pair[1], range);
  };
  Layouts::place(rounding, origin, *placed.field);
}

}  // namespace serial

template <int Rank>
template <class... Placed>
  requires SomeQuantized<Placed...>
Node<Rank> Node<Rank>::place_at(typename IndexOf<Rank>::Type origin, const Placed&... fields) const {
  (serial::place_any(this->handle, vec<int, Rank>(origin), fields), ...);
  return *this;
}
template <int Rank>
template <class... Placed>
  requires SomeQuantized<Placed...>
Node<Rank> Node<Rank>::place(const Placed&... fields) const {
  return place_at({}, fields...);
}
template <int Rank>
template <class... Placed>
  requires SomeQuantized<Placed...>
Node<Rank> Node<Rank>::place_split(const Placed&... fields) const {
  return place_at({}, fields...);
}

}  // namespace tic::detail
