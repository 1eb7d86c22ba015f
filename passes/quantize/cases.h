// What has no circuit of gates, such as a table or a float, but follows from a few narrow numbers. It is
// computed once for each of their values, and each cell then picks its own result.
#pragma once

#include <span>

#include "ir/clone.h"
#include "passes/quantize/bit_planes.h"

namespace tic::passes {

using SlicedValues = std::unordered_map<const ir::Value*, Planes>;

class Cases {
 public:
  // `shared` has the copies of the values that all cells share.
  Cases(ir::Builder& builder, const SlicedValues& sliced, ir::Cloner& shared)
      : b(builder), sliced(sliced), shared(shared) {}

  // Of a pure op, a load or a branch.
  static ir::Values sources_of(const ir::Value* value);

  // Leaves the value until it is asked for or sliced. False if it has too many cases.
  bool defer(const ir::Value* value);
  bool is_deferred(const ir::Value* value) const { return inputs.contains(value) && !sliced.contains(value); }
  // Of a deferred integer within `range`.
  Planes tabulate(ir::Value* value, Range range);

  // `visit` gets the plane of a case's cells, and what `values` are there. False if there are too many.
  using Visit = std::function<void(ir::Value* plane, const ir::Values& values)>;
  bool for_each(const ir::Values& values, const Visit& visit);

 private:
  using Known = std::unordered_map<const ir::Value*, ir::Value*>;

  std::optional<ir::Values> inputs_of(const ir::Values& values) const;
  void enumerate(std::span<ir::Value* const> open, ir::Value* plane, Known known, const ir::Values& values,
                 const Visit& visit);
  ir::Value* compute(ir::Value* value, Known& known);

  ir::Builder& b;
  const SlicedValues& sliced;
  ir::Cloner& shared;
  PlaneArithmetic gates{b};
  std::unordered_map<const ir::Value*, ir::Values> inputs;  // the sliced values behind each deferred one
};

// A load that is safe wherever it stands. Out of bounds it gives zero.
ir::Value* load_anywhere(ir::Builder& builder, ir::Type type, ir::Value* reference);

}  // namespace tic::passes
