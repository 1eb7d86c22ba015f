// Lays out one field or layout tree, relative to a start that is not yet known.
#pragma once

#include <map>
#include <set>

#include "ir/ir.h"

namespace tic::passes {

struct Block {
  ir::Size size = 0;
  int64_t alignment = 1;
  std::vector<int> fields;
  ir::Location location;
};

class TreeLayout {
 public:
  explicit TreeLayout(ir::Module& module);

  // Both set the fields' offsets, planes and levels.
  Block lay_out_field(int id);
  Block lay_out_node(int id);
  // Has the host refuse a size that the target cannot address.
  void limit(const ir::Size& size, const ir::Size& factor, const std::string& name, ir::Location location);

  // Those on a launch's arguments, for the caller to give to the kernel.
  std::vector<ir::Requirement> launch_requirements;

 private:
  ir::Size times(const ir::Size& a, const ir::Size& b, const Block& block);
  ir::Size add_level(const Block& block, const ir::Sizes& extents, ir::Size unit,
                     std::optional<size_t> column = {});
  Block whole_element(int id, ir::Location location) const;
  Block planes_of(int id, const ir::Sizes& extents, ir::Location location, std::optional<size_t> column = {});
  void append(Block& block, const Block& next);

  ir::Module& module;
  std::set<int64_t> scattered, looked_up;
  std::map<int64_t, size_t> columns;
};

}  // namespace tic::passes
