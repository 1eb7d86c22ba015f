// Written by tests/math/fit_coefficients.py: change that, not this.
// Each polynomial is a minimax fit. Its error is that of the whole formula, relative unless stated.
#pragma once

#include <tic/math/scalars.h>

namespace tic::detail {

// A constant in pieces is their sum. All but the last are short, so that products with them are exact.
template <class T>
struct Constants;

template <>
struct Constants<float> {
  static constexpr float pi = 0x1.921fb6p+1f;
  static constexpr float one_over_pi = 0x1.45f306p-2f;
  static constexpr float root_half = 0x1.6a09e6p-1f;
  static constexpr float ln2 = 0x1.62e43p-1f;
  static constexpr float log2_e = 0x1.715476p+0f;
  static constexpr float cbrt2 = 0x1.428a3p+0f;
  static constexpr float cbrt4 = 0x1.965feap+0f;
  static constexpr float largest_near_angle = 0x1p+13f;
  static constexpr float half_pi_1 = 0x1.92p+0f;
  static constexpr float half_pi_2 = 0x1.fb4p-12f;
  static constexpr float half_pi_3 = 0x1.444p-24f;
  static constexpr float half_pi_4 = 0x1.68c234p-39f;
  static constexpr float pi_head = 0x1.92p+1f;
  static constexpr float pi_tail = 0x1.fb5444p-11f;
  static constexpr float ln2_head = 0x1.62ep-1f;
  static constexpr float ln2_tail = 0x1.0bfbe8p-15f;
  static constexpr float log10_2_head = 0x1.344p-2f;
  static constexpr float log10_2_tail = 0x1.3509f8p-18f;
  static constexpr float two_thirds_log2_e_head = 0x1.ec8p-1f;
  static constexpr float two_thirds_log2_e_tail = -0x1.ec478cp-14f;
  // The bits of 1 / (2 pi), after one word for its whole part.
  static constexpr u32 turns_per_radian[] = {0x00000000, 0x28be60db, 0x9391054a, 0x7f09d5f4,
                                             0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea};
  static constexpr u32 eighth_pi_in_fixed_point = 0x6487ed51;
};

template <>
struct Constants<double> {
  static constexpr double pi = 0x1.921fb54442d18p+1;
  static constexpr double one_over_pi = 0x1.45f306dc9c883p-2;
  static constexpr double root_half = 0x1.6a09e667f3bcdp-1;
  static constexpr double ln2 = 0x1.62e42fefa39efp-1;
  static constexpr double log2_e = 0x1.71547652b82fep+0;
  static constexpr double cbrt2 = 0x1.428a2f98d728bp+0;
  static constexpr double cbrt4 = 0x1.965fea53d6e3dp+0;
  static constexpr double largest_near_angle = 0x1p+21;
  static constexpr double half_pi_1 = 0x1.921fb544p+0;
  static constexpr double half_pi_2 = 0x1.0b4611a6p-34;
  static constexpr double half_pi_3 = 0x1.3198a2ep-69;
  static constexpr double half_pi_4 = 0x1.b839a252049c1p-104;
  static constexpr double pi_head = 0x1.921fb544p+1;
  static constexpr double pi_tail = 0x1.0b4611a626331p-33;
  static constexpr double ln2_head = 0x1.62e43p-1;
  static constexpr double ln2_tail = -0x1.05c610ca86c39p-29;
  static constexpr double log10_2_head = 0x1.344135p-2;
  static constexpr double log10_2_tail = 0x1.3ef3fde623e25p-31;
  static constexpr double two_thirds_log2_e_head = 0x1.ec709ep-1;
  static constexpr double two_thirds_log2_e_tail = -0x1.e2fe0145b01f5p-28;
  // The bits of 1 / (2 pi), after one word for its whole part.
  static constexpr u64 turns_per_radian[] = {
      0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770, 0x36d8a5664f10e410, 0x7f9458eaf7aef158,
      0x6dc91b8e909374b8, 0x01924bba82746487, 0x3f877ac72c4a69cf, 0xba208d7d4baed121, 0x3a671c09ad17df90,
      0x4e64758e60d4ce7d, 0x272117e2ef7e4a0e, 0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d,
      0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742, 0x1580cc11bf1edaea};
  static constexpr u64 eighth_pi_in_fixed_point = 0x6487ed5110b4611a;
};

// sin x = x + x^3 P(x^2), |x| <= pi/4.
constexpr float sine_tail(float z) {  // error 2^-27.8
  float p = -0x1.991f1ap-13f;
  p = p * z + 0x1.1106ccp-7f;
  return p * z - 0x1.555544p-3f;
}
constexpr double sine_tail(double z) {  // error 2^-57.9
  double p = 0x1.5d8bd9728a7f4p-33;
  p = p * z - 0x1.ae5e4d1d8e3cdp-26;
  p = p * z + 0x1.71de3556eeb4p-19;
  p = p * z - 0x1.a01a019beabd1p-13;
  p = p * z + 0x1.111111110f738p-7;
  return p * z - 0x1.5555555555548p-3;
}

// cos x = 1 + x^2 P(x^2), |x| <= pi/4.
constexpr float cosine_tail(float z) {  // error 2^-33.0
  float p = 0x1.99e71ap-16f;
  p = p * z - 0x1.6c0c26p-10f;
  p = p * z + 0x1.55554ap-5f;
  return p * z - 0x1p-1f;
}
constexpr double cosine_tail(double z) {  // error 2^-63.8
  double p = -0x1.8f9bd36203ac6p-37;
  p = p * z + 0x1.1ee9c69a0b9d5p-29;
  p = p * z - 0x1.27e4f7d147a8fp-22;
  p = p * z + 0x1.a01a019c60641p-16;
  p = p * z - 0x1.6c16c16c14e18p-10;
  p = p * z + 0x1.555555555554ap-5;
  return p * z - 0x1p-1;
}

// sin x = x + x^3 P(x^2), |x| <= pi/2, lowered by 2^-24 at the peak so that no rounding passes 1.
constexpr float wide_sine_tail(float z) {  // error 2^-27.2
  float p = 0x1.5dbb5ep-19f;
  p = p * z - 0x1.9f702cp-13f;
  p = p * z + 0x1.110ecap-7f;
  return p * z - 0x1.55554cp-3f;
}

// cos x = 1 + x^2 P(x^2), |x| <= pi/2, in absolute error.
constexpr float wide_cosine_tail(float z) {  // error 2^-24.1
  float p = 0x1.850ba4p-16f;
  p = p * z - 0x1.6b3812p-10f;
  p = p * z + 0x1.554faap-5f;
  return p * z - 0x1.ffffd2p-2f;
}

// asin x = x + x^3 P(x^2), |x| <= 1/2.
constexpr float arcsine_tail(float z) {  // error 2^-27.6
  float p = 0x1.595d88p-5f;
  p = p * z + 0x1.8c3d72p-6f;
  p = p * z + 0x1.747bc2p-5f;
  p = p * z + 0x1.330204p-4f;
  return p * z + 0x1.5555c8p-3f;
}
constexpr double arcsine_tail(double z) {  // error 2^-55.9
  double p = 0x1.056ea4bedf3a6p-5;
  p = p * z - 0x1.09d686865defp-6;
  p = p * z + 0x1.3ff6ae4595413p-6;
  p = p * z + 0x1.abcc9c9406835p-8;
  p = p * z + 0x1.8ec347c3d5374p-7;
  p = p * z + 0x1.c6fdb742efd1ep-7;
  p = p * z + 0x1.1c6be21ebbce7p-6;
  p = p * z + 0x1.6e89f43933dffp-6;
  p = p * z + 0x1.f1c72c3937deap-6;
  p = p * z + 0x1.6db6db4279c25p-5;
  p = p * z + 0x1.333333336e817p-4;
  return p * z + 0x1.555555555539p-3;
}

// atan x = x + x^3 P(x^2), |x| <= 1.
constexpr float arctangent_tail(float z) {  // error 2^-25.8
  float p = 0x1.7ec144p-9f;
  p = p * z - 0x1.0c23c6p-6f;
  p = p * z + 0x1.61f732p-5f;
  p = p * z - 0x1.3553eap-4f;
  p = p * z + 0x1.b4dfdap-4f;
  p = p * z - 0x1.230abp-3f;
  p = p * z + 0x1.9978eep-3f;
  return p * z - 0x1.5554dcp-2f;
}
constexpr double arctangent_tail(double z) {  // error 2^-57.6
  double p = 0x1.bbe530dc23aa9p-17;
  p = p * z - 0x1.3f311e2c2006cp-13;
  p = p * z + 0x1.b3f4e713e7768p-11;
  p = p * z - 0x1.7a357f002974fp-9;
  p = p * z + 0x1.d7b539b46c0cp-8;
  p = p * z - 0x1.c78d11d670182p-7;
  p = p * z + 0x1.683b5bf53e384p-6;
  p = p * z - 0x1.e9f8e8c8375c3p-6;
  p = p * z + 0x1.2c2e01eeb7987p-5;
  p = p * z - 0x1.59a3d34def829p-5;
  p = p * z + 0x1.82dac72dd352p-5;
  p = p * z - 0x1.ae5e6e0200861p-5;
  p = p * z + 0x1.e1bba5614fd36p-5;
  p = p * z - 0x1.110e51112b45bp-4;
  p = p * z + 0x1.3b13669796463p-4;
  p = p * z - 0x1.745d11ae3f152p-4;
  p = p * z + 0x1.c71c717fccab1p-4;
  p = p * z - 0x1.249249237f4d6p-3;
  p = p * z + 0x1.99999999955b2p-3;
  return p * z - 0x1.5555555555526p-2;
}

// sinh x = x + x^3 P(x^2), |x| <= 1.
constexpr float sinh_tail(float z) {  // error 2^-25.3
  float p = 0x1.ab3fdap-13f;
  p = p * z + 0x1.10f768p-7f;
  return p * z + 0x1.555598p-3f;
}
constexpr double sinh_tail(double z) {  // error 2^-61.8
  double p = 0x1.b5cc1f710cb61p-41;
  p = p * z + 0x1.6116ebd3fd91cp-33;
  p = p * z + 0x1.ae647004a4282p-26;
  p = p * z + 0x1.71de3a3afb395p-19;
  p = p * z + 0x1.a01a01a0372c7p-13;
  p = p * z + 0x1.111111111101ep-7;
  return p * z + 0x1.5555555555556p-3;
}

// atanh x = x + x^3 P(x^2), |x| <= 3 - 2 sqrt 2.
constexpr float atanh_tail(float z) {  // error 2^-30.2
  float p = 0x1.31e04p-3f;
  p = p * z + 0x1.995ed8p-3f;
  return p * z + 0x1.55557ap-2f;
}
constexpr double atanh_tail(double z) {  // error 2^-59.5
  double p = 0x1.2f02851d89d56p-4;
  p = p * z + 0x1.39a207381fdf6p-4;
  p = p * z + 0x1.74663bc7b04f1p-4;
  p = p * z + 0x1.c71c52199004ep-4;
  p = p * z + 0x1.24924941dbbbep-3;
  p = p * z + 0x1.999999997ff5fp-3;
  return p * z + 0x1.5555555555592p-2;
}

// atanh x = x + x^3 / 3 + x^5 P(x^2), |x| <= 3 - 2 sqrt 2.
constexpr float precise_atanh_tail(float z) {  // error 2^-36.8
  float p = 0x1.dfa11p-4f;
  p = p * z + 0x1.24528p-3f;
  return p * z + 0x1.999ap-3f;
}
constexpr double precise_atanh_tail(double z) {  // error 2^-66.3
  double p = 0x1.0e40ab313c1d5p-4;
  p = p * z + 0x1.0f80224e4b679p-4;
  p = p * z + 0x1.3b1ee98c406acp-4;
  p = p * z + 0x1.745ce9f189aap-4;
  p = p * z + 0x1.c71c722d3c1c8p-4;
  p = p * z + 0x1.2492492457f47p-3;
  return p * z + 0x1.9999999999b2fp-3;
}

// exp x = 1 + x + x^2 P(x), |x| <= ln(2) / 2.
constexpr float exponential_tail(float x) {  // error 2^-26.1
  float p = 0x1.6b9912p-10f;
  p = p * x + 0x1.1226c2p-7f;
  p = p * x + 0x1.5556f6p-5f;
  p = p * x + 0x1.5554b2p-3f;
  return p * x + 0x1.fffffep-2f;
}
constexpr double exponential_tail(double x) {  // error 2^-61.6
  double p = 0x1.1f22f42c1ad3fp-29;
  p = p * x + 0x1.af5dd92993cd6p-26;
  p = p * x + 0x1.27e5083c48cb5p-22;
  p = p * x + 0x1.71ddf8d8f17ffp-19;
  p = p * x + 0x1.a01a0196a06ep-16;
  p = p * x + 0x1.a01a01afb6575p-13;
  p = p * x + 0x1.6c16c16c18097p-10;
  p = p * x + 0x1.111111110f6ecp-7;
  p = p * x + 0x1.5555555555556p-5;
  p = p * x + 0x1.5555555555559p-3;
  return p * x + 0x1p-1;
}

// cbrt x = P(x), 1 <= x <= 2.
constexpr float cube_root_estimate(float x) {  // error 2^-16.7
  float p = -0x1.5b7632p-7f;
  p = p * x + 0x1.60a0b4p-4f;
  p = p * x - 0x1.33d39p-2f;
  p = p * x + 0x1.6fb216p-1f;
  return p * x + 0x1.0392a8p-1f;
}
constexpr double cube_root_estimate(double x) {  // error 2^-16.7
  double p = -0x1.5b76182ce28acp-7;
  p = p * x + 0x1.60a0a310fb1fcp-4;
  p = p * x - 0x1.33d3882c505b8p-2;
  p = p * x + 0x1.6fb212fb4a3p-1;
  return p * x + 0x1.0392a8dd1b3e5p-1;
}

}  // namespace tic::detail
