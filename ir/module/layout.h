// Fields, the trees that the user places them in, and where they end up in memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ir/diagnostic.h"
#include "ir/module/quantization.h"
#include "ir/module/size.h"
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
  reach,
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
  Sizes extents;                  // only those of an outermost node may follow from settings
  std::vector<Content> contents;  // of one cell, in the order declared
  Location location;
  NodeKind kind = NodeKind::dense;
  bool is_hashed = false;  // a pointer node whose tables go by slot, and never by cell
  std::string name;
  Size capacity = 0;         // of a pointer node's pool; 0 for all its cells
  int64_t full_message = 0;  // reported when the pool runs out
  // Set when sparse nodes are lowered.
  Size slots = 0;
  bool can_run_out = false;
  std::map<NodeTable, int> tables;  // fields
};

// Whether the node or one above it can have inactive cells.
inline bool is_sparse(const std::vector<LayoutNode>& nodes, int node) {
  return node != no_node && (nodes[node].kind != NodeKind::dense || is_sparse(nodes, nodes[node].parent));
}

inline bool is_under_hash(const std::vector<LayoutNode>& nodes, int node) {
  return node != no_node && (nodes[node].is_hashed || is_under_hash(nodes, nodes[node].parent));
}

inline int root_of(const std::vector<LayoutNode>& nodes, int node) {
  return nodes[node].parent == no_node ? node : root_of(nodes, nodes[node].parent);
}

// docs/bundles.md gives the address formula.
struct Placement {
  struct Level {
    Sizes extents, strides;
  };

  // The part of `base` that emitters add. Otherwise it is in each access's index.
  int64_t constant_base() const { return base.is_constant() ? base.constant() : 0; }

  int buffer = 0;
  Size base = 0;    // where the field's tree starts in the buffer
  Size offset = 0;  // of the first element, from `base`
  Size span = 0;    // the size of the tree
  Size planes = 0;
  std::vector<Level> levels;
};

// Only `user` fields appear in the manifest's list. A `node` has indices to loop over and no data.
// A `pool` holds a sparse field's elements or quantised fields' words, and a `structure` is a NodeTable.
// `scratch` serves gradients and --exact. A `temporary` is declared in a kernel. The first index of `shares`
// is an `own_copy`, so no two threads meet in an element.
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
  scratch,
  temporary,
  shares
};

// Whether such a field stands in the source.
inline bool is_declared(FieldRole role) { return role == FieldRole::user || role == FieldRole::temporary; }

enum class Companion : uint8_t { gradient, tangent };

// A texture's layers follow one another along its first axis, and so do the levels within each.
struct Stack {
  Size extent;  // of level 0 on that axis
  Size levels = 1, layers = 1;
};

struct Field {
  std::string name;
  FieldRole role = FieldRole::user;
  int64_t element_size = 0, element_alignment = 1, smallest_scalar = 1;
  // That of a `scratch` or `temporary` field may follow from the arguments of the one kernel that uses it.
  Sizes shape;
  std::vector<int64_t> origin;
  int node = no_node;  // without one, the compiler picks the layout
  Location location;
  Placement placement;
  std::vector<std::pair<int64_t, Type>> scalars;  // of an element in a tree, by offset
  std::optional<int> pool;                        // the field that holds its data
  std::optional<std::pair<int, Companion>> derivative_of;
  std::optional<Stack> stack;  // of a texture that is declared with levels or layers
  std::optional<Quantization> quantization;
};

// Makes room in a field that has the shape of level 0 for its stack. It has at most a full chain of levels.
void add_stack_to_shape(Field& field);
// By StackSize. A plain texture has one level and one layer.
Sizes stack_sizes(const Field& field);

// Such a field belongs to one kernel, and starts each launch with any contents.
inline bool is_per_launch(const Field& field) {
  return field.role == FieldRole::temporary || std::ranges::any_of(field.shape, &Size::follows_arguments);
}

// The shape of the fields in a node.
inline Sizes shape_of(const std::vector<LayoutNode>& nodes, int node) {
  Sizes shape(nodes[node].extents.size(), 1);
  for (; node != no_node; node = nodes[node].parent)
    for (size_t axis = 0; axis < nodes[node].extents.size(); ++axis) shape[axis] *= nodes[node].extents[axis];
  return shape;
}

// An extent or a capacity that the front end found not to be constant. Until `resolve_sizes` has run, 1
// stands in for it, also in the shapes of the fields under a node.
struct PendingSize {
  enum class Of : uint8_t { field, node, capacity, levels, layers };

  int function = 0;  // a helper with no arguments, which yields an integer of any width
  bool is_signed = true;
  Of of = Of::field;
  int id = 0, axis = 0;
  Location location;
};

}  // namespace tic::ir
