// Preconditioned conjugate gradients, with the matrix as a function. See docs/solvers.md.
#pragma once

#include <tic/algorithms/containers.h>
#include <tic/algorithms/temporary.h>

namespace tic {

struct SolveOptions {
  float tolerance = 1e-5f;  // of |b - A x| / |b|
  int max_iterations = 200;
  bool read_back = false;  // the host waits for a GPU in each iteration, and records none that is not needed
};

enum class Breakdown { none, not_positive, not_finite };

struct Solved {
  bool converged = false;
  int iterations = 0;
  float residual = 0;  // relative to b
  Breakdown breakdown = Breakdown::none;
};

// A preconditioner that takes one element of the residual, and its index.
template <class Function>
struct Pointwise {
  Function function;
};
template <class Function>
Pointwise(Function) -> Pointwise<Function>;

namespace detail {

struct Unpreconditioned {};

template <class Preconditioner>
inline constexpr bool is_pointwise = false;
template <class Function>
inline constexpr bool is_pointwise<Pointwise<Function>> = true;

template <class T>
struct RealsOf {
  using Real = T;
  static constexpr int count = 1;
};
template <class T, int N>
struct RealsOf<vec<T, N>> {
  using Real = T;
  static constexpr int count = N;
};

template <class T>
auto inner_product(T a, T b) {
  if constexpr (is_scalar<T>)
    return a * b;
  else
    return dot(a, b);
}

template <class T>
auto largest_magnitude_bits(T value) {
  if constexpr (is_scalar<T>) {
    return magnitude_bits(value);
  } else {
    auto largest = magnitude_bits(value[0]);
    for (int k = 1; k < T::size(); ++k) largest = max(largest, magnitude_bits(value[k]));
    return largest;
  }
}

// The derivative of the iterations is not that of the solution: after an exact first guess it is zero.
template <class Real>
Real refusing_derivatives(Real step) {
#ifdef __TIC__
  mark<Mark::solved>(step);
#endif
  return step;
}

// A Temporary that has the indices of `x`, and whose loops visit the active cells of `x`.
template <class T, class Unknowns>
class WorkVector {
  using Index = decltype(any_of_type<Unknowns>().shape());
  static constexpr int rank = RealsOf<Index>::count;

 public:
  explicit WorkVector(const Unknowns& x) : x(x), values(x.shape()) {}

  template <class... Given>
  TIC_INDEXES T& operator[](Given... index) {
    return values[from_origin(index...)];
  }
  template <class... Given>
  TIC_INDEXES const T& operator[](Given... index) const {
    return values[from_origin(index...)];
  }

  Index shape() const { return x.shape(); }
  TIC_INDEXES int shape(int axis) const { return x.shape(axis); }
  TIC_INDEXES int origin(int axis) const { return x.origin(axis); }
  auto begin() const { return x.begin(); }
  CursorEnd end() const { return {}; }

  void fill(T value) {
    for (auto index : x) (*this)[index] = value;
  }

 private:
  template <Integer... Given>
  vec<int, rank> from_origin(Given... index) const {
    static_assert(sizeof...(Given) == rank,
                  "the number of indices must equal the rank, as in 'name[i, j]' for rank 2");
    return from_origin(vec<int, rank>(int(index)...));
  }
  template <Integer Component>
  vec<int, rank> from_origin(vec<Component, rank> index) const {
    return [&]<int... Axis>(AxisList<int, Axis...>) {
      return vec<int, rank>(int(index[Axis]) - x.origin(Axis)...);
    }(Axes<rank>());
  }

  const Unknowns& x;
  Temporary<T, rank> values;
};

// The scalars of Chronopoulos and Gear's form of the method. It takes all its inner products in one loop,
// so an iteration is two parallel loops and the end of a reduction.
template <class Real>
struct Recurrence {
  Solved solved;
  bool goes_on = true;
  Real alpha = 1, beta = 0, last_rz = 1;

  // z is the preconditioned residual r. Each argument is the inner product that it spells.
  void advance(Real bb, Real rr, Real rz, Real zAz, float tolerance) {
    // Below this, the squares would soon underflow.
    constexpr Real least_tolerance = Encoding<Real>::epsilon * Encoding<Real>::epsilon;
    Real residual = sqrt(rr / bb);
    beta = solved.iterations == 0 ? 0 : rz / last_rz;
    Real pAp = zAz - beta * rz / alpha, step = rz / pAp;
    solved.residual = float(residual);
    if (is_finite(residual) && residual <= max(least_tolerance, Real(tolerance)))
      solved.converged = true;
    else if (!is_finite(residual) || !is_finite(rz) || !is_finite(pAp))
      solved.breakdown = Breakdown::not_finite;
    else if (rz <= 0 || pAp <= 0)
      solved.breakdown = Breakdown::not_positive;
    else if (!is_finite(step))
      solved.breakdown = Breakdown::not_finite;
    goes_on = !solved.converged && solved.breakdown == Breakdown::none;
    alpha = refusing_derivatives(step);
    last_rz = rz;
  }
};

// Without a preconditioner, `z` is `r` itself.
template <class T, class Unknowns, class Knowns, class Operator, class Preconditioner, class Vector>
Solved iterate_conjugate_gradients(Unknowns& x, const Knowns& b, Operator& apply, SolveOptions options,
                                   Preconditioner& preconditioner, Vector& r, Vector& z) {
  using Real = typename RealsOf<T>::Real;
  constexpr bool is_plain = __is_same(const Preconditioner, const Unpreconditioned);
  constexpr bool takes_whole_fields = !is_plain && !is_pointwise<Preconditioner>;
  Vector p(x), Ap(x), Az(x);
  auto set_residual = [&](auto index, T value) {
    r[index] = value;
    if constexpr (takes_whole_fields)
      z[index] = T();
    else if constexpr (!is_plain)
      z[index] = T(preconditioner.function(value, index));
  };

  // The work vectors are scaled to a b of about 1, so that no square leaves the range.
  Unsigned<Real> peak = 0;
  for (auto index : x) atomic_max(peak, largest_magnitude_bits(T(b[index])));
  Scaling<Real> scale = scaling_for<Real>(peak);
  Real bb = 0, first_rr = 0;
  Unsigned<Real> first_peak = 0;
  for (auto index : x) {
    T known = T(b[index]) * scale.down, product = T(apply(static_cast<const Unknowns&>(x), index));
    T residual = known - product * scale.down;
    bb += inner_product(known, known);
    first_rr += inner_product(residual, residual);
    atomic_max(first_peak, largest_magnitude_bits(product));
    set_residual(index, residual);
  }
  // The rounding of a far guess would stay in x, where the recurrence does not see it.
  bool is_far = options.max_iterations > 0 && first_peak < Encoding<Real>::infinity_bits && is_finite(bb) &&
                (!is_finite(first_rr) || first_rr > 256 * bb);
  if (is_zero(bb) || is_far) {
    for (auto index : x) {
      set_residual(index, T(b[index]) * scale.down);
      x[index] = T();
    }
  }
  Recurrence<Real> state;
  state.solved.converged = is_zero(bb);
  state.goes_on = !state.solved.converged;

  // Round -1 only measures the first guess.
  for (int round = -1; round < max(options.max_iterations, 0); ++round) {
    if (options.read_back || on_cpu())
      if (!state.goes_on) break;
    if (!state.goes_on) continue;
    if (round >= 0) {
      for (auto index : x) {
        T direction = p[index] = z[index] + state.beta * p[index];
        T product = Ap[index] = Az[index] + state.beta * Ap[index];
        T moved = x[index] + state.alpha * direction * scale.up;
        bool fits = largest_magnitude_bits(moved) < Encoding<Real>::infinity_bits;
        x[index] = fits ? moved : x[index];
        set_residual(index, fits ? r[index] - state.alpha * product : T(Encoding<Real>::infinity));
      }
    }
    if constexpr (takes_whole_fields) preconditioner(z, static_cast<const Vector&>(r));
    Real rr = 0, rz = 0, zAz = 0;
    for (auto index : x) {
      T product = Az[index] = T(apply(static_cast<const Vector&>(z), index));
      rr += inner_product(r[index], r[index]);
      if constexpr (!is_plain) rz += inner_product(r[index], z[index]);
      zAz += inner_product(z[index], product);
    }
    state.solved.iterations = round + 1;
    state.advance(bb, rr, is_plain ? rr : rz, zAz, options.tolerance);
  }
  return state.solved;
}

}  // namespace detail

// Solves A x = b on the active cells of `x`, which holds the first guess. `apply(v, index)` gives an element
// of A v, for a symmetric and positive definite A. The preconditioner is a Pointwise, or is called as
// `preconditioner(z, r)` in serial code.
template <class Unknowns, class Knowns, class Operator, class Preconditioner = detail::Unpreconditioned>
Solved conjugate_gradients(Unknowns& x, const Knowns& b, Operator apply, SolveOptions options = {},
                           Preconditioner preconditioner = {}) {
  using T = typename detail::Unqualified<decltype(x[x.shape()])>::Type;
  static_assert(detail::is_one_of<typename detail::RealsOf<T>::Real, float, double>,
                "the unknowns must be of float or double, or vectors of them");
  static_assert(__is_same(decltype(x.shape()), decltype(b.shape())), "x and b must have the same rank");
  if (x.shape() != b.shape()) detail::fail("x has the shape {}, but b has {}", x.shape(), b.shape());
  detail::WorkVector<T, Unknowns> r(x);
  if constexpr (__is_same(Preconditioner, detail::Unpreconditioned)) {
    return detail::iterate_conjugate_gradients<T>(x, b, apply, options, preconditioner, r, r);
  } else if constexpr (!detail::is_pointwise<Preconditioner> && !requires { preconditioner(r, r); }) {
    static_assert(sizeof(T) == 0,
                  "a preconditioner takes whole fields, as (auto& z, const auto& r); put one that takes an "
                  "element and its index in Pointwise{...}");
    return {};
  } else {
    detail::WorkVector<T, Unknowns> z(x);
    return detail::iterate_conjugate_gradients<T>(x, b, apply, options, preconditioner, r, z);
  }
}

}  // namespace tic
