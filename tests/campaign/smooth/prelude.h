// What the generated smooth programs share. REAL is float or double.
#pragma once

#include <tic/lang.h>
#include <tic/settings.h>
using namespace tic;

using Real = REAL;
using Real2 = vec<Real, 2>;
using Real3 = vec<Real, 3>;
using Matrix = mat<Real, 2>;
constexpr int columns = 3;
#ifdef DEFAULT_ROWS
Setting<int> rows{DEFAULT_ROWS};  // and the host gives 12
#else
constexpr int rows = 12;
#endif

enum Mode { untouched, plain, reverse, forward };

// Between -1 and 1, and the same in both precisions.
inline Real pattern(int salt, int row, int column) {
  u32 bits = u32(salt * 64 + row * columns + column) * 0x9e3779b1u;
  return Real(int((bits ^ bits >> 15) * 0x85ebca6bu) >> 10) / Real(1 << 21);
}

// At most 1/2, with a slope of at most 1.
inline Real soft(Real v) { return v / (1 + v * v); }
inline Real positive(Real v) { return 1 + soft(v); }
// No simple expression has this threshold as its value.
inline bool is_high(Real v) { return v > Real(0.1372f); }

inline Real folded(Real v, int way) {
  if (way % 3 == 0) return soft(v);
  v *= Real(0.5f);
  if (way % 3 == 1) return -v;
  return v * soft(v);
}

inline Real guarded_root(Real v, int way) {
  Real sided = way % 2 == 0 ? positive(v) : -positive(v), root = sqrt(sided), ratio = v / Real(way % 2);
  return sided > 0 ? root : ratio;
}

inline Real custom_product(Real a, Real b) {
  return ad::custom([](Real p, Real q) { return p * q; },
                    [](Real p, Real q, Real dp, Real dq) { return p * dq + q * dp; }, a, b);
}

// Zero, with no slope only if ad::stop holds it back.
inline Real stopped_zero(Real v) {
  return ad::stop(v) - ad::custom([](Real p) { return p; }, [](Real, Real) { return Real(0); }, v);
}

// `a` and `b` may be one place.
inline void turn(Real& a, Real& b, Real by) {
  Real old = a;
  a = soft(a) + soft(b * by);
  b -= soft(old * a);
}

inline void relax(Real& v, Real goal, int trips) {
  while (trips-- > 0) {
    v += soft(goal - v) / 2;
    if (trips == 2) return;
    goal *= Real(0.75f);
  }
}

// Its singular values and eigenvalues stay apart.
inline Matrix spread_matrix(Real a, Real b) {
  return Matrix(3 + soft(a), soft(b), soft(a * b), positive(b) / 2);
}

struct Body {
  Real2 place;
  int kind;
  Real mass[columns];

  void advance(Real by) {
    place += Real2(soft(place.y), soft(by)) * soft(mass[kind]);
    mass[kind] = soft(mass[kind] + place.x);
    kind = (kind + 1) % columns;
  }
};

inline Real item_or_zero(auto& lists, int row, int column) {
  return column < lists.length(row) ? lists[row, column] : Real(0);
}
