// A file with gradients compiles, so that its other kernels can be debugged. Asking for one stops the
// program.
#pragma once

#include <tic/lang/fields.h>

namespace tic::detail::serial {

[[noreturn]] inline void lack_gradients() { stop("native mode has no gradients; call the function itself"); }

}  // namespace tic::detail::serial

namespace tic::ad {

struct CheckOptions {
  int elements = 0;
  float tolerance = 0, step = 0;
};

template <class T, int Rank>
Field<T, Rank>& grad(const Field<T, Rank>&) {
  detail::serial::lack_gradients();
}
template <class T, int Rank>
Field<T, Rank>& tangent(const Field<T, Rank>&) {
  detail::serial::lack_gradients();
}
void tape(auto&&...) { detail::serial::lack_gradients(); }
void backward(auto&&...) { detail::serial::lack_gradients(); }
void forward(auto&&...) { detail::serial::lack_gradients(); }
void check_gradient(auto&, auto&, auto&&, CheckOptions = {}) { detail::serial::lack_gradients(); }

void pair(const auto&, const auto&) {}
inline void clear() {}
auto stop(auto value) { return value; }
auto custom(auto&& function, auto&&, auto... argument) { return function(argument...); }

}  // namespace tic::ad
