// A PTX module, decoded for execution. One PTX instruction becomes one or more simple ones.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tic::cuda_double {

class Memory;
class Warp;
struct Images;
struct Instruction;

constexpr unsigned warp_size = 32;
constexpr unsigned max_block_size = 1024;
constexpr unsigned max_shared_bytes = 48 << 10;

using Mask = uint32_t;  // bit k is lane k
using Dimensions = std::array<uint32_t, 3>;
// A register in all lanes. The bits above its width mean nothing, so every reader drops them.
using Row = std::array<uint64_t, warp_size>;
using Handler = void (*)(const Instruction&, Warp&, Mask);

enum class Space : uint8_t { generic, global, shared, local, param, constant };

enum class Flow : uint8_t {
  next,
  jump,        // to the instruction that `immediate` numbers
  jump_table,  // through the table that `immediate` numbers
  exit,
  collective,  // waits for the lanes that the last source names
  barrier,
};

struct Operand {
  uint32_t row : 31 = 0;
  uint32_t is_constant : 1 = 0;

  bool operator==(const Operand&) const = default;
};

struct Instruction {
  Handler handler = nullptr;
  Operand result;
  std::array<Operand, 4> sources;
  Operand guard;
  int64_t immediate = 0;
  uint32_t line = 0;
  Flow flow = Flow::next;
  bool is_guarded = false;
  bool guard_value = true;
  // These describe a memory access.
  Space space = Space::generic;
  uint8_t alignment = 1;
  bool may_race = false;
};

// The operands of a texture or surface instruction, which are more than an Instruction holds.
struct ImageAccess {
  std::string_view geometry;
  Operand object, layer, level;
  std::array<Operand, 3> coordinates;
  std::array<Operand, 4> values;
  bool wants_integers = false;
  // These describe a surface access.
  unsigned count = 1, size = 4;
  bool traps = false;
  bool bypasses_cache = false;
};

// A variable outside global memory. Each has a window of addresses to itself, so that an overrun misses the
// others, and has no more than its declared alignment.
struct Variable {
  static constexpr unsigned window_bits = 20;
  static constexpr uint64_t generic_base = uint64_t{1} << 61;

  std::string name;
  Space space = Space::generic;
  uint32_t size = 0;
  uint32_t alignment = 1;
  uint32_t offset = 0;  // in the storage of its space
  uint64_t address = 0;
};

struct Kernel {
  std::string name;
  std::vector<Instruction> code;
  std::vector<Row> constants;
  std::vector<std::vector<uint32_t>> jump_tables;
  std::vector<ImageAccess> image_accesses;  // numbered by `immediate`
  std::vector<Variable> variables;          // the parameters come first
  std::vector<std::byte> constant_memory;
  uint32_t registers = 0;
  uint32_t parameter_bytes = 0;
  uint32_t shared_bytes = 0;
  uint32_t local_bytes = 0;
  uint32_t max_threads = max_block_size;
  Dimensions required_block{};  // zero without .reqntid
  bool has_barrier = false;
};

struct Program {
  std::vector<Kernel> kernels;
  std::vector<uint64_t> globals;  // allocations that end with the module
};

// What the imitated driver and device accept.
struct Platform {
  int driver_version;
  int capability;
};

Program parse_ptx(std::string_view text, Platform platform, Memory& memory);

struct Launch {
  Dimensions grid;
  Dimensions block;
  std::vector<std::byte> parameters;
};

// Callers take turns.
void execute(const Kernel& kernel, const Launch& launch, const Memory& memory, Images& images);

}  // namespace tic::cuda_double
