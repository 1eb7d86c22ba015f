// How each value of a parallel loop's body varies across the lanes that are active where it is computed.
#pragma once

#include <unordered_map>

#include "ir/ir.h"

namespace tic::passes {

// Either varying, or lane k holds lane 0's value + k * stride. Uniform is stride 0.
struct LaneShape {
  bool varying = false;
  int32_t stride = 0;

  bool is_uniform() const { return !varying && stride == 0; }
  bool is_consecutive() const { return !varying && stride == 1; }
  bool operator==(const LaneShape&) const = default;
};

class LaneShapes {
 public:
  // With `speculate`, clamps, comparisons and divisions of the index are taken to go the same way in all
  // lanes, as they do away from borders. The shapes then hold only where `build_lane_guard` says so.
  LaneShapes(const ir::Region& body, int width, bool speculate);

  LaneShape operator()(const ir::Value* value) const;
  // Whether all lanes that enter the loop leave it together.
  bool exits_together(const ir::Instruction& loop) const;
  // Whether pure ops compute it from the index and from values outside the loop.
  bool is_known_on_entry(const ir::Value* value) const;

  // The instructions speculated on, in program order.
  std::vector<const ir::Instruction*> assumptions;

 private:
  void analyse(const ir::Region& region);
  void analyse_loop(const ir::Instruction& loop);
  LaneShape shape_of_pure(const ir::Instruction& instruction) const;
  std::optional<LaneShape> speculated_shape(const ir::Instruction& instruction) const;
  void join(const ir::Value* value, LaneShape shape);

  const ir::Region& body;
  int width;
  bool speculate;
  bool changed = false;
  std::unordered_map<const ir::Value*, LaneShape> shapes;
  std::unordered_map<const ir::Value*, bool> known_on_entry;
};

}  // namespace tic::passes
