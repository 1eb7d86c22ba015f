// Layouts that store fields in fewer bits. Kernels still see each field's own type.
//
//   Field<float, 2> height;
//   Field<int, 2> kind;
//   auto terrain = root.dense(512, 512).place(quant::fixed<27>(height, 8.0f), quant::natural<5>(kind));
#pragma once

#include <tic/lang.h>

namespace tic {
namespace detail {

enum class Code { natural, integer, fixed, real };

// `Exponent` of the `Bits` are a real's.
template <Code Kind, int Bits, int Exponent, class T, int Rank>
struct Quantized : QuantizedBase {
  Field<T, Rank>* field;
  float range;
};

}  // namespace detail

namespace quant {

// From 0 to 2^Bits - 1. Other values wrap.
template <int Bits, class T, int Rank>
TIC_BUILTIN("quantize")
detail::Quantized<detail::Code::natural, Bits, 0, T, Rank> natural(Field<T, Rank>& field) {
  return {{}, &field, 0};
}

// In two's complement. Other values wrap.
template <int Bits, class T, int Rank>
TIC_BUILTIN("quantize")
detail::Quantized<detail::Code::integer, Bits, 0, T, Rank> integer(Field<T, Rank>& field) {
  return {{}, &field, 0};
}

// Equal steps from -range to range. A value rounds to the nearest, and NaN to 0.
template <int Bits, class T, int Rank>
TIC_BUILTIN("quantize")
detail::Quantized<detail::Code::fixed, Bits, 0, T, Rank> fixed(Field<T, Rank>& field, float range) {
  return {{}, &field, range};
}

// A float like IEEE's, with one more bit for its sign.
template <int Exponent, int Fraction, class T, int Rank>
TIC_BUILTIN("quantize")
detail::Quantized<detail::Code::real, 1 + Exponent + Fraction, Exponent, T, Rank> real(
    Field<T, Rank>& field) {
  return {{}, &field, 0};
}

}  // namespace quant
}  // namespace tic

#ifdef TIC_NATIVE
#include <tic/native/quantized.h>
#endif
