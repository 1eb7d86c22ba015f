// What a C++ type says of the numbers in it, so that the runtime can refuse one that a kernel would misread.
// C++17.
#pragma once

#include <tic/runtime.h>

#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <utility>

namespace tic {

// Of <tic/math.h>.
template <class T, int N>
struct vec;
template <class T, int R, int C>
struct mat;

}  // namespace tic

namespace tic::runtime {

template <class T>
constexpr TicScalar scalar_of();

namespace detail {

// `Element` is void unless T is made of one other type. The shape is as in TicArgument.
template <class T, class = void>
struct Parts {
  using Element = std::conditional_t<std::is_array_v<T>, std::remove_extent_t<T>, void>;
  static constexpr size_t rows = 0, columns = 0;
};
// Such as std::array, std::complex and the vectors of other libraries.
template <class T>
struct Parts<T, std::enable_if_t<!std::is_same_v<typename T::value_type, T>>> {
  using Element = typename T::value_type;
  static constexpr size_t rows = 0, columns = 0;
};
template <class T, int N>
struct Parts<vec<T, N>> {
  using Element = T;
  static constexpr size_t rows = N, columns = 1;
};
template <class T, int R, int C>
struct Parts<mat<T, R, C>> {
  using Element = T;
  static constexpr size_t rows = R, columns = C;
};

// A span or a std::vector, whose own bytes are pointers and not its elements.
template <class T, class = void>
inline constexpr bool is_span = false;
template <class T>
inline constexpr bool is_span<T, std::void_t<typename T::element_type, typename T::iterator>> = true;
template <class T>
inline constexpr bool is_span<std::initializer_list<T>> = true;
template <class T, class = void>
inline constexpr bool points_at_elements = is_span<T>;
template <class T>
inline constexpr bool points_at_elements<T, std::void_t<typename T::allocator_type>> = true;

// Initializes one member of a plain struct, at any depth, if that has this scalar. TIC_SCALAR_NONE takes any.
template <TicScalar Scalar, size_t Position>
struct Member {
  template <class T, class = std::enable_if_t<!std::is_aggregate_v<T>>,
            class = std::enable_if_t<Scalar == TIC_SCALAR_NONE || scalar_of<T>() == Scalar>>
  operator T() const;
};

template <class T, TicScalar Scalar, class Positions, class = void>
inline constexpr bool takes = false;
template <class T, TicScalar Scalar, size_t... Position>
inline constexpr bool takes<T, Scalar, std::index_sequence<Position...>,
                            std::void_t<decltype(T{Member<Scalar, Position>{}...})>> = true;

inline constexpr size_t most_members = 16;

// Tries each number of members, and then each scalar for all of them.
template <class T, size_t Members = 1, int Scalar = TIC_BOOL>
constexpr TicScalar scalar_of_struct() {
  if constexpr (Members > most_members || Scalar > TIC_F64) {
    return TIC_SCALAR_NONE;
  } else if constexpr (takes<T, TIC_SCALAR_NONE, std::make_index_sequence<Members + 1>>) {
    return scalar_of_struct<T, Members + 1>();
  } else if constexpr (takes<T, TicScalar(Scalar), std::make_index_sequence<Members>>) {
    return TicScalar(Scalar);
  } else {
    return scalar_of_struct<T, Members, Scalar + 1>();
  }
}

}  // namespace detail

// The type of every number in T. It is TIC_SCALAR_NONE, and T is then checked by its size alone, for
// std::byte, a union, and a struct that mixes types, has constructors or has more than 16 members.
template <class Qualified>
constexpr TicScalar scalar_of() {
  using T = std::remove_cv_t<Qualified>;
  using Element = typename detail::Parts<T>::Element;
  static_assert(!detail::points_at_elements<T>, "this is a container; pass array(container), or its data()");
  if constexpr (std::is_enum_v<T>) {
    return std::is_same_v<T, std::byte> ? TIC_SCALAR_NONE : scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return TIC_BOOL;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr int width = sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 1 : sizeof(T) == 4 ? 2 : 3;
    return TicScalar((std::is_signed_v<T> ? TIC_I8 : TIC_U8) + width);
  } else if constexpr (!std::is_void_v<Element>) {
    return scalar_of<Element>();
  } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
    return detail::scalar_of_struct<T>();
  } else if constexpr (std::is_convertible_v<T, double> && !std::is_class_v<T> && !std::is_union_v<T>) {
    // Not is_floating_point, which may not know f16.
    return sizeof(T) == 2 ? TIC_F16 : sizeof(T) == 4 ? TIC_F32 : sizeof(T) == 8 ? TIC_F64 : TIC_SCALAR_NONE;
  } else {
    return TIC_SCALAR_NONE;
  }
}

}  // namespace tic::runtime
