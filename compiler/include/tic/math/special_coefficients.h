// Written by tests/math/fit_coefficients.py: change that, not this.
// Each polynomial interpolates at Chebyshev's nodes. Its error is that of the formula, relative.
#pragma once

namespace tic::detail {

// erf x = x + x P(x^2), |x| <= 1.
constexpr float erf_tail(float z) {  // error 2^-27.2
  float p = 0x1.4a569p-14f;
  p = p * z - 0x1.a45088p-11f;
  p = p * z + 0x1.54127p-8f;
  p = p * z - 0x1.b7fabap-6f;
  p = p * z + 0x1.ce2d1p-4f;
  p = p * z - 0x1.81273ep-2f;
  return p * z + 0x1.06eba8p-3f;
}
constexpr double erf_tail(double z) {  // error 2^-55.5
  double p = 0x1.05ffd737fab7ep-34;
  p = p * z - 0x1.389d4f2641324p-30;
  p = p * z + 0x1.f7b4bf3b1385bp-27;
  p = p * z - 0x1.5f1ecb6f07632p-23;
  p = p * z + 0x1.b9df224ca4b94p-20;
  p = p * z - 0x1.f4d1e3183f7aep-17;
  p = p * z + 0x1.f9a321d5b8e1ep-14;
  p = p * z - 0x1.c02db3dac435fp-11;
  p = p * z + 0x1.565bcd0dbaa38p-8;
  p = p * z - 0x1.b82ce31284ep-6;
  p = p * z + 0x1.ce2f21a042b3p-4;
  p = p * z - 0x1.812746b0379e6p-2;
  return p * z + 0x1.06eba8214db69p-3;
}

// erfc x = exp(-x^2) (1 + P(t)) / (1 + 2 x), where t = (x - 3) / (x + 3), 1/2 <= x <= 28.
constexpr float erfc_tail(float t) {  // error 2^-26.1
  float p = -0x1.a64eb4p-15f;
  p = p * t - 0x1.4529fp-11f;
  p = p * t + 0x1.de1dd2p-10f;
  p = p * t + 0x1.40bc2cp-9f;
  p = p * t - 0x1.84ff7ap-6f;
  p = p * t + 0x1.17de7p-4f;
  p = p * t - 0x1.e890aep-4f;
  p = p * t + 0x1.098268p-3f;
  p = p * t - 0x1.85a0bap-5f;
  p = p * t - 0x1.15c07ep-3f;
  return p * t + 0x1.03148cp-2f;
}
constexpr double erfc_tail(double t) {  // error 2^-55.8
  double p = -0x1.293cb9f5749fcp-28;
  p = p * t - 0x1.6e43162995cb2p-27;
  p = p * t + 0x1.260f24933a2cep-25;
  p = p * t + 0x1.a83b94856373p-24;
  p = p * t - 0x1.2074eb1cf44dfp-23;
  p = p * t - 0x1.49fabdaa96324p-21;
  p = p * t + 0x1.7ab395aca8d21p-22;
  p = p * t + 0x1.d1f3d7398a3e1p-19;
  p = p * t - 0x1.87f201dede497p-21;
  p = p * t - 0x1.513a75424fdccp-16;
  p = p * t + 0x1.4c221e37ce053p-18;
  p = p * t + 0x1.065a30a9dc77bp-13;
  p = p * t - 0x1.b9126ebf84e73p-14;
  p = p * t - 0x1.98db50d1c3287p-11;
  p = p * t + 0x1.ef1bdd40858dcp-10;
  p = p * t + 0x1.4b884e42861a1p-9;
  p = p * t - 0x1.8574c40bc9d5p-6;
  p = p * t + 0x1.17ca2877f1b96p-4;
  p = p * t - 0x1.e88b803a49382p-4;
  p = p * t + 0x1.098366a5b469fp-3;
  p = p * t - 0x1.85a15c58aa5cdp-5;
  p = p * t - 0x1.15c084bb9e8f3p-3;
  return p * t + 0x1.03148b5f9261dp-2;
}

// lgamma(2 + x) = 27/64 x + x P(x), |x| <= 1/2.
constexpr float log_gamma_tail(float x) {  // error 2^-26.5
  float p = 0x1.dbf084p-14f;
  p = p * x - 0x1.0a2582p-12f;
  p = p * x + 0x1.098f94p-11f;
  p = p * x - 0x1.36ddb8p-10f;
  p = p * x + 0x1.7ae6fep-9f;
  p = p * x - 0x1.e40f7p-8f;
  p = p * x + 0x1.513222p-6f;
  p = p * x - 0x1.13dffcp-4f;
  p = p * x + 0x1.4a34ccp-2f;
  return p * x + 0x1.dcc0ep-11f;
}
constexpr double log_gamma_tail(double x) {  // error 2^-55.1
  double p = 0x1.11fa5e7c82598p-24;
  p = p * x - 0x1.2009c1a55152ap-23;
  p = p * x + 0x1.b40adb09a47e1p-23;
  p = p * x - 0x1.ce17528bcf011p-22;
  p = p * x + 0x1.012012be38d8ep-20;
  p = p * x - 0x1.1276ebd557fedp-19;
  p = p * x + 0x1.258f305773123p-18;
  p = p * x - 0x1.3cb3be36ad887p-17;
  p = p * x + 0x1.580e0afa5584ep-16;
  p = p * x - 0x1.78de9ab752b81p-15;
  p = p * x + 0x1.a127afee53e7dp-14;
  p = p * x - 0x1.d3fd4b679c1c4p-13;
  p = p * x + 0x1.0b36af8779cap-11;
  p = p * x - 0x1.38ac5c2d48207p-10;
  p = p * x + 0x1.7add6eadb5317p-9;
  p = p * x - 0x1.e404fc218dbaep-8;
  p = p * x + 0x1.51322ac7d848ap-6;
  p = p * x - 0x1.13e001a55760ap-4;
  p = p * x + 0x1.4a34cc4a60fa6p-2;
  return p * x + 0x1.dcc0e41279c2ep-11;
}

}  // namespace tic::detail
