// Fields, the trees that the user places them in, and where they end up in memory.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/diagnostic.h"
#include "ir/type.h"

namespace tic::ir {

inline constexpr int no_node = -1;

enum class NodeKind : uint8_t { dense, pointer, bitmasked, dynamic };

// Arrays of words that hold a node's structure. docs/bundles.md describes those up to `state`.
enum class NodeTable : uint8_t {
  children,
  owners,
  list,
  positions,
  live,
  state,
  snapshot,          // of `state`, for a loop that changes it
  marks,             // a bit for each cell that the running loop has deactivated
  coordinate_marks,  // the same over the node's whole shape, for cells that may not exist yet
  all_marked,        // the running loop has called deactivate_all
  late               // by slot: taken beyond the capacity; entry 0 says that some slot was
};

struct LayoutNode {
  enum class Part : uint8_t { child, field, split_field };
  struct Content {
    Part part;
    int id;
  };

  int parent = no_node;
  std::vector<int64_t> extents;
  std::vector<Content> contents;  // of one cell, in the order declared
  Location location;
  NodeKind kind = NodeKind::dense;
  std::string name;
  int64_t capacity = 0;      // of a pointer node's pool; 0 for all its cells
  int64_t full_message = 0;  // reported when the pool runs out
  // Set when sparse nodes are lowered.
  int64_t slots = 0;
  std::map<NodeTable, int> tables;  // fields
};

// Whether the node or one above it can have inactive cells.
inline bool is_sparse(const std::vector<LayoutNode>& nodes, int node) {
  return node != no_node && (nodes[node].kind != NodeKind::dense || is_sparse(nodes, nodes[node].parent));
}

inline int root_of(const std::vector<LayoutNode>& nodes, int node) {
  return nodes[node].parent == no_node ? node : root_of(nodes, nodes[node].parent);
}

// docs/bundles.md gives the address formula.
struct Placement {
  struct Level {
    std::vector<int64_t> extents, strides;
  };

  int buffer = 0;
  int64_t base = 0;    // where the field's tree starts in the buffer; `read` and `write` count from here
  int64_t offset = 0;  // of the first element, from `base`
  int64_t span = 0;    // the size of the tree
  int64_t planes = 0;
  std::vector<Level> levels;
};

// Only `user` fields appear in the manifest's list. A `node` has indices to loop over and no data.
// A `pool` holds a sparse field's elements, and a `structure` is a NodeTable. `scratch` serves gradients.
enum class FieldRole : uint8_t {
  user,
  node,
  seed,
  random_counter,
  fault,
  result,
  log,
  frame,
  tables,
  copies,
  pool,
  structure,
  scratch
};

struct Field {
  std::string name;
  FieldRole role = FieldRole::user;
  int64_t element_size = 0, element_alignment = 1, smallest_scalar = 1;
  std::vector<int64_t> shape, origin;
  int node = no_node;  // without one, the compiler picks the layout
  Location location;
  Placement placement;
  std::vector<std::pair<int64_t, Type>> scalars;  // of an element in a tree, by offset
  std::optional<int> pool;
};

}  // namespace tic::ir
