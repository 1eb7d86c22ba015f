#include "codegen/text/c_dialect.h"

namespace tic::codegen::text {
using ir::Op;
namespace {

constexpr Spelling as_function(Op op, std::string_view name, std::string_view statements) {
  return {.op = op, .pattern = statements, .function = name};
}

constexpr Spelling spellings[] = {
    // As ints, two of 16 bits could overflow.
    {Op::mul, "(uint32_t)$0 * $1", Rank::product, Operands::narrow},
    as_function(Op::smin, "smin", "return #1 < #0 ? b : a;"),
    as_function(Op::smax, "smax", "return #0 < #1 ? b : a;"),
    as_function(Op::umin, "min", "return b < a ? b : a;"),
    as_function(Op::umax, "max", "return a < b ? b : a;"),
    as_function(Op::fmin, "min", "return b < a ? b : a;"),
    as_function(Op::fmax, "max", "return a < b ? b : a;"),
    as_function(Op::bitcast, "reinterpret", "$T b;\n  memcpy(&b, &a, sizeof b);\n  return b;"),
    as_function(Op::popcount, "popcount", "return TIC_POPCOUNT(a);"),
    as_function(Op::clz, "clz", "return a == 0 ? 32 : TIC_CLZ(a);"),
    {Op::low_word, "(uint32_t)$0", Rank::unary},
    {Op::high_word, "(uint32_t)($0 >> 32)", Rank::unary},
    {Op::fabs, "fabs$f($0)"},
    {Op::sqrt, "sqrt$f($0)"},
    {Op::floor, "floor$f($0)"},
    {Op::ceil, "ceil$f($0)"},
    {Op::ftrunc, "trunc$f($0)"},
    {Op::rint, "rint$f($0)"}};

std::string place_parameters(const std::string& qualifier = "") {
  return qualifier + "unsigned char* base, ptrdiff_t index, ptrdiff_t offset";
}

std::string address(ir::Type type) {
  return "base + (index * " + std::to_string(type.bytes()) + " + offset)";
}

std::string shared_place(const Speller& speller, ir::Type type) {
  std::string pointer = "volatile " + speller.type_name(type) + "*";
  return "  " + pointer + " place = (" + pointer + ")(void*)(" + address(type) + ");\n";
}

std::string exchange_macro(ir::Type type) { return "TIC_COMPARE_EXCHANGE_" + std::to_string(type.bits()); }

}  // namespace

const TextDialect c_dialect{.types = {{"bool"},
                                      {"uint8_t", "int8_t"},
                                      {"uint16_t", "int16_t"},
                                      {"uint32_t", "int32_t"},
                                      {"uint64_t", "int64_t"},
                                      {},
                                      {"float"},
                                      {"double"}},
                            .spellings = spellings,
                            .function_prefix = "static inline ",
                            .loop_opening = "for (;;) {",
                            .exact_float = "",
                            .has_all_literals = true};

const std::string_view c_preamble = R"(// NOLINTBEGIN
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "compile tic's kernels without fast math, which would change their results"
#endif
// Arithmetic may fuse within an expression, but not across statements. The warnings are of code that a check
// keeps from running.
#if defined(__clang__)
#pragma STDC FP_CONTRACT ON
#pragma clang diagnostic ignored "-Wtautological-compare"
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "tic's kernels need a float to be computed as a float; on x86, ask for SSE2"
#endif
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "tic's kernels need a little-endian processor"
#endif

#if defined(__GNUC__) || defined(_MSC_VER)
#define TIC_RESTRICT __restrict
#elif defined(__cplusplus)
#define TIC_RESTRICT
#else
#define TIC_RESTRICT restrict
#endif

#ifdef __GNUC__
#define TIC_POPCOUNT(a) (uint32_t)__builtin_popcount(a)
#define TIC_CLZ(a) (uint32_t)__builtin_clz(a)
#else
#define TIC_POPCOUNT(a) (a -= a >> 1 & 0x55555555u, a = (a & 0x33333333u) + (a >> 2 & 0x33333333u), \
                         ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24)
#define TIC_CLZ(a) (a |= a >> 1, a |= a >> 2, a |= a >> 4, a |= a >> 8, a |= a >> 16, 32 - TIC_POPCOUNT(a))
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Launch {
  void* const* buffers;
  void* const* arrays;
  const void* arguments;
  void* pool;
  void (*run_chunks)(void* pool, void (*task)(void* captures, int32_t chunk), void* captures, int32_t chunks,
                     int32_t loop);
  size_t threads;
  int32_t (*watch)(void* pool, int32_t event, const int32_t* words, int32_t count);
} Launch;

)";

const std::string_view c_atomics = R"(// Each stores `value` if it finds `expected`, and gives what it found.
#if defined(TIC_COMPARE_EXCHANGE_32)
#elif defined(TIC_ONE_THREAD)
#define TIC_COMPARE_EXCHANGE_8(place, expected, value) (*place == expected ? (*place = value, expected) : *place)
#define TIC_COMPARE_EXCHANGE_16 TIC_COMPARE_EXCHANGE_8
#define TIC_COMPARE_EXCHANGE_32 TIC_COMPARE_EXCHANGE_8
#define TIC_COMPARE_EXCHANGE_64 TIC_COMPARE_EXCHANGE_8
#elif defined(__GNUC__)
#define TIC_FETCH_ADD __sync_fetch_and_add
#define TIC_COMPARE_EXCHANGE_8 __sync_val_compare_and_swap
#define TIC_COMPARE_EXCHANGE_16 __sync_val_compare_and_swap
#define TIC_COMPARE_EXCHANGE_32 __sync_val_compare_and_swap
#define TIC_COMPARE_EXCHANGE_64 __sync_val_compare_and_swap
#elif defined(_MSC_VER)
#include <intrin.h>
#define TIC_INTERLOCKED(function, Type, place, expected, value) \
  function((volatile Type*)place, (Type)value, (Type)expected)
#define TIC_COMPARE_EXCHANGE_8(p, e, v) (uint8_t)TIC_INTERLOCKED(_InterlockedCompareExchange8, char, p, e, v)
#define TIC_COMPARE_EXCHANGE_16(p, e, v) (uint16_t)TIC_INTERLOCKED(_InterlockedCompareExchange16, short, p, e, v)
#define TIC_COMPARE_EXCHANGE_32(p, e, v) (uint32_t)TIC_INTERLOCKED(_InterlockedCompareExchange, long, p, e, v)
#define TIC_COMPARE_EXCHANGE_64(p, e, v) (uint64_t)TIC_INTERLOCKED(_InterlockedCompareExchange64, __int64, p, e, v)
#else
#error "C99 has no atomics: define TIC_COMPARE_EXCHANGE_8, _16, _32 and _64, or TIC_ONE_THREAD"
#endif

)";

const std::string_view c_ending = "#ifdef __cplusplus\n}\n#endif\n// NOLINTEND\n";

std::string load_function(Speller& speller, ir::Type type) {
  std::string name = speller.type_name(type);
  return speller.define(
      name, "load_" + Speller::suffix(type), place_parameters("const "),
      "  " + name + " value;\n  memcpy(&value, " + address(type) + ", sizeof value);\n  return value;\n");
}

std::string store_function(Speller& speller, ir::Type type) {
  return speller.define("void", "store_" + Speller::suffix(type),
                        place_parameters() + ", " + speller.type_name(type) + " value",
                        "  memcpy(" + address(type) + ", &value, sizeof value);\n");
}

std::string compare_exchange_function(Speller& speller, ir::Type type) {
  std::string name = speller.type_name(type);
  return speller.define(
      name, "compare_exchange_" + Speller::suffix(type),
      place_parameters() + ", " + name + " expected, " + name + " value",
      shared_place(speller, type) + "  return " + exchange_macro(type) + "(place, expected, value);\n");
}

std::string atomic_function(Speller& speller, Op combiner, ir::Type type) {
  std::string name = speller.type_name(type);
  std::string next = speller.apply(combiner, type, {{"old", type}, {"value", type}}).text;
  std::string loop = "  for (" + name + " old = *place;;) {\n    " + name + " next = " + next + ";\n    " +
                     name + " found = " + exchange_macro(type) +
                     "(place, old, next);\n    if (found == old) return old;\n    old = found;\n  }\n";
  if (combiner == Op::add)
    loop = "#ifdef TIC_FETCH_ADD\n  return TIC_FETCH_ADD(place, value);\n#else\n" + loop + "#endif\n";
  return speller.define(name, "atomic_" + std::string(ir::info(combiner).name) + "_" + Speller::suffix(type),
                        place_parameters() + ", " + name + " value", shared_place(speller, type) + loop);
}

// The address may lie outside the buffer, where C forbids a pointer's arithmetic.
std::string prefetch_function(Speller& speller) {
  return speller.define(
      "void", "prefetch", place_parameters("const "),
      "#ifdef __GNUC__\n  __builtin_prefetch((const void*)((uintptr_t)base + (uintptr_t)index + "
      "(uintptr_t)offset));\n#else\n  (void)base, (void)index, (void)offset;\n#endif\n");
}

}  // namespace tic::codegen::text
