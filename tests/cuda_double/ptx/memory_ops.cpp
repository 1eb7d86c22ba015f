// Loads, stores and atomics. Every access takes effect at once, so orderings and fences have nothing to do.
#include <algorithm>
#include <cstring>
#include <ranges>

#include "ptx/access.h"
#include "ptx/floats.h"

namespace tic::cuda_double {
namespace {

template <class T>
void load(const Instruction& access, Warp& warp, Mask lanes) {
  Row& result = warp.result(access);
  const auto read = [&](unsigned lane) {
    T value;
    std::memcpy(&value, locate(access, warp, lane, sizeof value, Use::read), sizeof value);
    return to_bits(value);
  };
  if (access.space == Space::param && access.sources[0].is_constant) {
    const uint64_t value = read(std::countr_zero(lanes));
    for_each_lane(lanes, [&](unsigned lane) { result[lane] = value; });
  } else {
    for_each_lane(lanes, [&](unsigned lane) { result[lane] = read(lane); });
  }
}

template <unsigned size>
void store(const Instruction& access, Warp& warp, Mask lanes) {
  const Row& values = warp[access.sources[1]];
  for_each_lane(lanes, [&](unsigned lane) {
    std::memcpy(locate(access, warp, lane, size, Use::write), &values[lane], size);
  });
}

template <class T, class Update>
constexpr Handler atomic(Update) {
  return [](const Instruction& access, Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) {
      std::byte* place = locate(access, warp, lane, sizeof(T), Use::write);
      uint64_t old = 0;
      std::memcpy(&old, place, sizeof(T));
      const uint64_t updated =
          to_bits(Update()(from_bits<T>(old), from_bits<T>(warp[access.sources[1]][lane]),
                           from_bits<T>(warp[access.sources[2]][lane])));
      std::memcpy(place, &updated, sizeof(T));
      warp.result(access)[lane] = old;
    });
  };
}

template <class T>
Handler integer_atomic(std::string_view op) {
  using Signed = std::make_signed_t<T>;
  if (op == "and") return atomic<T>([](T old, T b, T) { return old & b; });
  if (op == "or") return atomic<T>([](T old, T b, T) { return old | b; });
  if (op == "xor") return atomic<T>([](T old, T b, T) { return old ^ b; });
  if (op == "exch") return atomic<T>([](T, T b, T) { return b; });
  if (op == "add") return atomic<T>([](T old, T b, T) { return old + b; });
  if (op == "umin") return atomic<T>([](T old, T b, T) { return std::min(old, b); });
  if (op == "umax") return atomic<T>([](T old, T b, T) { return std::max(old, b); });
  if (op == "smin") return atomic<Signed>([](Signed old, Signed b, Signed) { return std::min(old, b); });
  return atomic<Signed>([](Signed old, Signed b, Signed) { return std::max(old, b); });
}

Handler float_atomic(Type type, Space space) {
  if (type == f64) return atomic<double>([](double old, double b, double) { return old + b; });
  if (space == Space::shared) return atomic<float>([](float old, float b, float) { return old + b; });
  // In global memory this one flushes subnormals although it has no .ftz.
  return atomic<float>(
      [](float old, float b, float) { return flush_subnormal(flush_subnormal(old) + flush_subnormal(b)); });
}

Space state_space(Decoder& decoder) {
  if (decoder.accept("global")) return Space::global;
  if (decoder.accept("shared")) return Space::shared;
  if (decoder.accept("local")) return Space::local;
  if (decoder.accept("param")) return Space::param;
  return decoder.accept("const") ? Space::constant : Space::generic;
}

bool accept_ordering(Decoder& decoder) {
  decoder.accept_any({"cta", "gpu", "sys"});
  return !decoder.accept_any({"relaxed", "acquire", "release", "acq_rel"}).empty();
}

// A vector becomes one access for each element, and the first checks the alignment of the whole.
void decode_transfer(Decoder& decoder, Use use) {
  Instruction access{.space = state_space(decoder)};
  access.may_race = decoder.accept("volatile") || accept_ordering(decoder);
  if (use == Use::read && access.space == Space::global) decoder.accept("nc");
  const unsigned count = decoder.accept("v2") ? 2 : decoder.accept("v4") ? 4 : 1;
  const Type type = decoder.type("busf", 8);
  const unsigned size = type.bits / 8;
  if (count * size > 16) decoder.reject("an access has at most 16 bytes");

  if (use == Use::write) decoder.address(access);
  if (decoder.open_list() != (count > 1 ? count : 0)) decoder.reject("wrong number of elements");
  std::array<Operand, 4> values;
  for (unsigned k = 0; k < count; ++k) {
    values[k] = use == Use::read ? decoder.result(type, Fit::or_wider) : decoder.source(type, Fit::or_wider);
  }
  if (count > 1) decoder.close_list();
  if (use == Use::read) decoder.address(access);
  // An element may land in the register that holds the address.
  if (use == Use::read && count > 1 && !access.sources[0].is_constant) {
    access.sources[0] = decoder.compute(copy, {access.sources[0]});
  }

  access.handler = for_integer<true>(
      type, [&]<class T>(T) -> Handler { return use == Use::read ? load<T> : store<sizeof(T)>; });
  for (unsigned k = 0; k < count; ++k) {
    (use == Use::read ? access.result : access.sources[1]) = values[k];
    access.alignment = k == 0 ? count * size : size;
    decoder.emit(access);
    access.immediate += size;
  }
}

// Each element is atomic alone, and the first checks the alignment of the whole.
void decode_vector_atomic(Decoder& decoder, Instruction access, unsigned count) {
  if (access.space == Space::shared) decoder.reject("vector atomics work on global memory");
  decoder.require({"add"});
  decoder.require({"f32"});
  const auto decode_list = [&](const auto& decode_element) {
    if (decoder.open_list() != count) decoder.reject("wrong number of elements");
    std::vector<Operand> elements(count);
    std::ranges::generate(elements, decode_element);
    decoder.close_list();
    return elements;
  };
  const std::vector<Operand> results = decoder.opcode() == "atom"
                                           ? decode_list([&] { return decoder.result(f32); })
                                           : std::vector(count, decoder.temporary());
  decoder.address(access);
  // A result may land in the register of a later element.
  const std::vector<Operand> values =
      decode_list([&] { return decoder.compute(copy, {decoder.source(f32)}); });
  access.handler = float_atomic(f32, access.space);
  for (unsigned k = 0; k < count; ++k) {
    access.result = results[k];
    access.sources[1] = values[k];
    access.alignment = (k == 0 ? count : 1) * sizeof(float);
    decoder.emit(access);
    access.immediate += sizeof(float);
  }
}

// A loop of compare-and-swap starts from a plain load, whose value is a guess that the swap checks.
void excuse_first_guess(Decoder& decoder, const Instruction& swap) {
  if (swap.space != Space::shared) return;
  const auto earlier = decoder.emitted() | std::views::reverse;
  const auto last = std::ranges::find(earlier, swap.space, &Instruction::space);
  if (last != earlier.end() && last->sources[0] == swap.sources[0] && last->immediate == swap.immediate &&
      last->sources[1] == Operand{})
    last->may_race = true;
}

void decode_atomic(Decoder& decoder) {
  Instruction access{.space = state_space(decoder), .may_race = true};
  if (access.space > Space::shared) decoder.reject("atomics work on global and shared memory");
  accept_ordering(decoder);
  if (const std::string_view vector = decoder.accept_any({"v2", "v4"}); !vector.empty())
    return decode_vector_atomic(decoder, access, vector == "v2" ? 2 : 4);
  const std::string_view op = decoder.require({"add", "min", "max", "and", "or", "xor", "exch", "cas"});
  const bool is_ordered = op == "min" || op == "max";
  const Type type = decoder.type(op == "add" ? "usf" : is_ordered ? "us" : "b", op == "cas" ? 16 : 32);
  if (op == "cas") {
    access.handler = for_integer(type, []<class T>(T) {
      return atomic<T>([](T old, T expected, T desired) { return old == expected ? desired : old; });
    });
  } else if (type.is_float()) {
    access.handler = float_atomic(type, access.space);
  } else {
    const std::string name = is_ordered ? type.kind + std::string(op) : std::string(op);
    access.handler = type.bits == 32 ? integer_atomic<uint32_t>(name) : integer_atomic<uint64_t>(name);
  }
  access.alignment = type.bits / 8;
  access.result = decoder.opcode() == "atom" ? decoder.result(type) : decoder.temporary();
  decoder.address(access);
  access.sources[1] = decoder.source(type);
  if (op == "cas") {
    access.sources[2] = decoder.source(type);
    excuse_first_guess(decoder, access);
  }
  decoder.emit(access);
}

void decode_address_conversion(Decoder& decoder) {
  const bool to_space = decoder.accept("to");
  const Space space = state_space(decoder);
  if (space == Space::generic) decoder.reject("needs a state space");
  decoder.require({"u64"});
  const Handler handler = space == Space::global ? copy
                          : to_space ? lanewise([](uint64_t a) { return a - Variable::generic_base; })
                                     : lanewise([](uint64_t a) { return a + Variable::generic_base; });
  decoder.apply(handler, b64, {b64});
}

}  // namespace

bool decode_memory(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  if (opcode == "ld" || opcode == "st") {
    decode_transfer(decoder, opcode == "ld" ? Use::read : Use::write);
  } else if (opcode == "atom" || opcode == "red") {
    decode_atomic(decoder);
  } else if (opcode == "cvta") {
    decode_address_conversion(decoder);
  } else if (opcode == "membar") {
    decoder.require({"cta", "gl", "sys"});
  } else if (opcode == "fence") {
    decoder.accept_any({"sc", "acq_rel"});
    decoder.require({"cta", "gpu", "sys"});
  } else {
    return false;
  }
  return true;
}

}  // namespace tic::cuda_double
