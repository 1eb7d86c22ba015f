// The floating-point mode that kernels, plans and drivers count on: round to nearest, keep subnormals, trap
// nothing. Engines and audio code often run in another, and on Linux a new thread starts in its maker's.
#pragma once

#include <cstdint>

#if defined(_M_X64) && !defined(__GNUC__)
#include <xmmintrin.h>
#endif

namespace tic::rt::system {

#if defined(_M_X64) && !defined(__GNUC__)

// Microsoft's compiler and its C library do not use the x87.
class FloatMode {
 public:
  static FloatMode current() { return FloatMode(_mm_getcsr()); }
  static FloatMode standard_for(FloatMode) { return FloatMode(standard); }
  bool is_standard() const { return (bits_ & controls) == standard; }
  void apply() const { _mm_setcsr(bits_); }

 private:
  static constexpr uint32_t controls = 0xffc0, standard = 0x1f80;

  explicit FloatMode(uint32_t bits) : bits_(bits) {}

  uint32_t bits_;
};

#elif defined(__x86_64__)

class FloatMode {
 public:
  static FloatMode current() {
    FloatMode mode;
    asm volatile("stmxcsr %0; fnstcw %1" : "=m"(mode.sse_), "=m"(mode.x87_) : : "memory");
    return mode;
  }
  static FloatMode standard_for(FloatMode mode) {
    mode.sse_ = sse_standard;
    mode.x87_ = (mode.x87_ & ~x87_controls) | x87_standard;
    return mode;
  }
  bool is_standard() const {
    return (sse_ & sse_controls) == sse_standard && (x87_ & x87_controls) == x87_standard;
  }
  // An x87 flag that is still raised would trap as soon as it is unmasked.
  void apply() const { asm volatile("ldmxcsr %0; fnclex; fldcw %1" : : "m"(sse_), "m"(x87_) : "memory"); }

 private:
  static constexpr uint32_t sse_controls = 0xffc0, sse_standard = 0x1f80;
  // Its precision differs between systems, and stays.
  static constexpr uint16_t x87_controls = 0x0c3f, x87_standard = 0x003f;

  uint32_t sse_;
  uint16_t x87_;  // the C library rounds text by this one
};

#else

class FloatMode {
 public:
  static FloatMode current() {
    FloatMode mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode.fpcr_) : : "memory");
    return mode;
  }
  static FloatMode standard_for(FloatMode) { return {}; }
  bool is_standard() const { return fpcr_ == 0; }
  void apply() const { asm volatile("msr fpcr, %0" : : "r"(fpcr_) : "memory"); }

 private:
  uint64_t fpcr_ = 0;
};

#endif

// Gives the mode that it found. Reading a mode is cheap and setting one is not.
inline FloatMode use_standard_float_mode() {
  const FloatMode found = FloatMode::current();
  if (!found.is_standard()) FloatMode::standard_for(found).apply();
  return found;
}

class StandardFloatMode {
 public:
  StandardFloatMode() = default;
  StandardFloatMode(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (!callers_.is_standard()) callers_.apply();
  }

 private:
  FloatMode callers_ = use_standard_float_mode();
};

}  // namespace tic::rt::system
