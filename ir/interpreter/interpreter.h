// Runs a module at any stage, one iteration or invocation after another. It is the reference that the passes
// are tested against, so it shares no code with them or with constant folding.
#pragma once

#include <array>
#include <cstddef>
#include <stdexcept>
#include <utility>

#include "ir/ir.h"

namespace tic::ir::interpreter {

// Indexed by Op.
using OpSet = std::array<bool, 256>;

// The module did something that has no defined result, or ran out of steps.
struct Trap : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What a GPU task's float arithmetic may depart from IEEE's in: see liberties.h. A driver without `precise`
// treats every op as a fast one.
enum class Liberties : uint8_t { none, vulkan, without_precise };

struct Options {
  uint64_t seed = 0;
  std::map<std::string, uint64_t> settings;  // bits by name, for those that do not have their defaults
  uint64_t max_steps = 1'000'000'000;        // for each launch
  bool suppresses_bad_accesses = false;      // as the language does, until a pass has spelled it out
  bool has_partial_ops = false;    // as on hardware, where a zero divisor and the like are undefined
  bool uses_packed_plans = false;  // as on a device with few bindings
  Liberties liberties = Liberties::none;
};

struct Array {
  std::vector<int64_t> shape;
  int64_t element_size = 1;
  std::vector<std::byte> bytes;
};

// As docs/bundles.md lays them out: the block has the values and the arrays' extents.
struct Arguments {
  std::vector<std::byte> block;
  std::vector<Array> arrays;
};

// A failed check of an index, which has no message yet.
struct BadIndex {
  Location location;
  bool is_array = false;
  int id = 0;  // the array's slot, or the field
  std::vector<int32_t> indices, limits;
  std::optional<std::string> name;  // of a fixed array
};

// A record is a message's number and then the words of its values.
struct Outcome {
  std::vector<std::byte> result;
  std::vector<uint32_t> failed_check;  // the first one's record, if any
  std::optional<BadIndex> bad_index;   // if that came first
  std::vector<uint32_t> log;           // a record for each print
  bool log_overflowed = false;
};

class Machine;

// The module must be verified, and must not change while an instance of it lives. Settings that fail a
// requirement are a Trap.
class Instance {
 public:
  Instance(const Module& module, const Options& options);
  ~Instance();

  // Updates the arrays in place. Throws Trap, after which the instance is of no use.
  Outcome launch(int kernel, Arguments& arguments);
  const OpSet& executed_ops() const;

 private:
  std::unique_ptr<Machine> machine;
};

}  // namespace tic::ir::interpreter
