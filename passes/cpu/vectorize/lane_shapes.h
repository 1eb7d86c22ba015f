// How each value of a parallel loop's body varies across the lanes that are active where it is computed.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "passes/analysis/induction.h"
#include "passes/analysis/place.h"

namespace tic::passes {

// Either varying, or lane k holds lane 0's value + k * stride. Uniform is stride 0.
struct LaneShape {
  bool varying = false;
  int32_t stride = 0;

  bool is_uniform() const { return !varying && stride == 0; }
  bool is_consecutive() const { return !varying && stride == 1; }
  bool operator==(const LaneShape&) const = default;
};

inline bool is_comparison(const ir::Instruction& instruction) {
  return instruction.has_any(ir::compares) || instruction.op == ir::Op::in_range;
}

// Whether the op treats its left operand in aligned blocks, of a size that its right one gives.
inline bool works_in_blocks(const ir::Instruction& instruction) {
  ir::Op op = instruction.op;
  return op == ir::Op::and_ || op == ir::Op::or_ || op == ir::Op::xor_ || op == ir::Op::lshr ||
         op == ir::Op::ashr;
}

// How much a value changes for each unit of the counters of the inner loops around it.
using Sways = std::vector<std::pair<ir::Value*, int64_t>>;

class LaneShapes {
 public:
  // The lanes run along the body's last axis, or along `axis`.
  explicit LaneShapes(const ir::Region& body, std::optional<size_t> axis = std::nullopt)
      : LaneShapes(body, axis, 0) {}
  // Here clamps, comparisons, choices, masks and divisions of the index are taken to go the same way in all
  // lanes, as they do away from borders. The shapes then hold only where `find_stretch` says so.
  static LaneShapes speculated(const ir::Region& body, int width, std::optional<size_t> axis = std::nullopt) {
    return {body, axis, width};
  }
  // For a function's body, whose arguments all vary.
  static LaneShapes of_function(const ir::Region& body);

  LaneShape operator()(const ir::Value* value) const;
  // Whether all lanes that enter the loop leave it together.
  bool exits_together(const ir::Instruction& loop) const;
  // Whether it can be computed ahead, from the index and from values outside the loop.
  bool is_known_on_entry(const ir::Value* value) const;
  // Null unless the value follows from those and from counters.
  const Sways* sways_of(const ir::Value* value) const;

  // The instructions speculated on, in program order.
  std::vector<const ir::Instruction*> assumptions;
  // The counters that sways may name.
  std::unordered_map<const ir::Value*, Limit> limits;
  // No stretch is longer, because of a constant divisor or mask.
  int64_t longest_stretch = INT32_MAX;

 private:
  LaneShapes(const ir::Region& body, std::optional<size_t> axis, int speculated_width);
  LaneShapes(const ir::Region& body, LaneShape of_arguments);

  void settle();
  void analyse(const ir::Region& region);
  void analyse_pure(const ir::Instruction& instruction);
  void analyse_read(const ir::Instruction& read);
  void analyse_loop(const ir::Instruction& loop);
  void find_counters(const ir::Instruction& loop);
  LaneShape shape_of_pure(const ir::Instruction& instruction) const;
  std::optional<Sways> sways_of_pure(const ir::Instruction& instruction, bool is_assumed) const;
  std::optional<LaneShape> speculated_shape(const ir::Instruction& instruction);
  std::optional<LaneShape> speculated_choice(const ir::Instruction& choice) const;
  std::optional<LaneShape> speculated_blocks(const ir::Instruction& instruction, LaneShape moving,
                                             const ir::Value& fixed);
  void join(const ir::Value* value, LaneShape shape);

  const ir::Region& body;
  int width;  // 0 without speculation
  bool changed = false;
  std::unordered_map<const ir::Value*, LaneShape> shapes;
  std::unordered_map<const ir::Value*, bool> known_on_entry;
  std::unordered_map<const ir::Value*, Sways> swaying;
  std::unordered_set<const ir::Value*> in_indices;
  std::set<StorageKey> written;
};

}  // namespace tic::passes
