// Sizes and storage of sparse nodes. docs/bundles.md defines containers, cells, payloads and slots.
// What takes a mutable module refuses a node that is too large, or has the host do so.
#pragma once

#include "ir/ir.h"

namespace tic::passes {

inline constexpr int64_t word_bits = 32;

// Of one container.
ir::Size cell_count(ir::Module& module, int node);
// Of the node's whole shape with the default settings, or INT64_MAX.
int64_t typical_whole_cell_count(const ir::Module& module, int node);
// Of `state`, `snapshot` or `marks`, for one container.
ir::Size word_count(ir::Module& module, int node);
ir::Size payload_count(ir::Module& module, int node);
// How many of the node's first cells are under slot 0 of a pool, and so are never active.
ir::Size dead_cell_count(ir::Module& module, int node);
// Whether a pool on the path can run out. The fields' pools then end in scratch elements, which take such
// writes.
bool may_lose_writes(const ir::Module& module, int node);

// The nearest node at or above this one that is not dense: the one that says whether a cell is active.
int gate_of(const ir::Module& module, int node);

// The field that is this table, made on first use.
int table_field(ir::Module& module, int node, ir::NodeTable table);

// Sizes every pool, and makes the fields that the host also uses. Returns whether there are any.
bool allocate_pools(ir::Module& module);

}  // namespace tic::passes
