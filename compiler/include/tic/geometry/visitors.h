// What the hash grid and the BVH share.
#pragma once

#include <tic/algorithms.h>

namespace tic::detail {

// Calls a query's function with an item's index and, if it takes that too, the item. False ends the query.
template <class Visit, class Item>
bool goes_on_after(Visit& visit, int index, const Item& item) {
  auto call = [&] {
    if constexpr (requires { visit(index, item); })
      return visit(index, item);
    else
      return visit(index);
  };
  if constexpr (detail::is_same<decltype(call()), bool>) {
    return call();
  } else {
    call();
    return true;
  }
}

// On the bits, so that it holds under --fast-math.
template <int N>
bool are_finite(vec<float, N> numbers) {
  bool all = true;
  for (int k = 0; k < N; ++k) all &= is_finite(numbers[k]);
  return all;
}

}  // namespace tic::detail
