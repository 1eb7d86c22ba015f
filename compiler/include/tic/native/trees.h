// Layout trees as blocks of cells. A block is made when first indexed and never moves, so a reference to an
// element stays valid through any change of structure.
//
// C++ cannot tell a write through a reference from a read. But an inactive cell holds only zeros, so one that
// holds anything else has been written: it is activated when something next looks at it.
#pragma once

#include <tic/native/support.h>

namespace tic::detail::serial {

constexpr int most_axes = 8;

enum class Kind { dense, pointer, bitmasked, dynamic, hash };
struct Block;
struct Level;

// Followed by the elements and by a pointer to each child's block, at offsets that the level gives.
struct Cell {
  Block* block;  // null until the cell is first indexed
  bool is_active;
};

struct Member {
  Member* next;
  Level* child;  // null for an element
  size_t offset, size;
};

// A node of a tree.
struct Level {
  Kind kind;
  int rank;
  int extent[most_axes], shape[most_axes];
  Level* parent;
  size_t offset_in_parent;
  size_t cell_count = 1, cell_size = sizeof(Cell), cell_alignment = alignof(Cell);
  Member* members;
  bool is_sparse;                   // this node or one above it
  i64 capacity = -1, active_count;  // -1 for no limit
  // Of a child of the root:
  Block* only_block;
  Level* next_tree;
  bool has_capacity, was_indexed;
};

struct Block {
  Level* level;
  Cell* above;
  int first[most_axes];  // the coordinates of cell 0
  char* cells;           // null until one is indexed
  int length;            // of a list, or the entries that a hash node has used
  size_t room;           // for those
};

// What a hash node's block has in place of cells.
struct Entry {
  size_t number;
  Cell* cell;
};

inline Level* trees;

inline size_t add_member(Level& level, size_t size, size_t alignment, Level* child) {
  if (alignment > level.cell_alignment) level.cell_alignment = alignment;
  size_t offset = (level.cell_size + alignment - 1) / alignment * alignment;
  level.cell_size = (offset + size + level.cell_alignment - 1) / level.cell_alignment * level.cell_alignment;
  level.members = new Member{level.members, child, offset, size};
  return offset;
}

inline Level& top_of(Level& level) { return level.parent != nullptr ? top_of(*level.parent) : level; }

inline Level* add_level(Level* parent, Kind kind, int rank, const int* extent) {
  Level* level = new Level{};
  level->kind = kind;
  level->rank = rank;
  level->parent = parent;
  level->is_sparse = kind != Kind::dense || (parent != nullptr && parent->is_sparse);
  for (int axis = 0; axis < rank; ++axis) {
    level->extent[axis] = extent[axis];
    i64 above = parent != nullptr && axis < parent->rank ? parent->shape[axis] : 1;
    level->shape[axis] = checked_size(above * extent[axis]);
    level->cell_count *= size_t(extent[axis]);
  }
  if (parent != nullptr) {
    level->offset_in_parent = add_member(*parent, sizeof(Block*), alignof(Block*), level);
  } else {
    level->only_block = new Block{level, nullptr, {}, nullptr, 0, 0};
    level->next_tree = trees;
    trees = level;
  }
  return level;
}

inline char* bytes_of(Cell& cell) { return reinterpret_cast<char*>(&cell); }
inline Block*& block_in(Cell& cell, size_t offset) {
  return *reinterpret_cast<Block**>(bytes_of(cell) + offset);
}
inline Cell& cell_of(Block& block, size_t number) {
  return *reinterpret_cast<Cell*>(block.cells + number * block.level->cell_size);
}
inline size_t number_of(Cell& cell) {
  return size_t(bytes_of(cell) - cell.block->cells) / cell.block->level->cell_size;
}

// Calls function(cell, number) for each cell that the block has made.
template <class Function>
void for_each_cell(Block& block, const Function& function) {
  if (block.level->kind == Kind::hash) {
    for (size_t k = 0; k < block.room; ++k)
      if (Entry entry = reinterpret_cast<Entry*>(block.cells)[k]; entry.cell != nullptr)
        function(*entry.cell, entry.number);
    return;
  }
  for (size_t number = 0; block.cells != nullptr && number < block.level->cell_count; ++number)
    function(cell_of(block, number), number);
}

// The number's own entry, or else a free one.
inline Entry& entry_for(Block& block, size_t number) {
  Entry* entries = reinterpret_cast<Entry*>(block.cells);
  size_t k = (number * 0x9e3779b97f4a7c15 >> 32) % block.room;
  while (entries[k].cell != nullptr && entries[k].number != number) k = (k + 1) % block.room;
  return entries[k];
}

inline Cell* find_hashed(Block& block, size_t number, bool may_make) {
  if (may_make && 2 * size_t(block.length) >= block.room) {
    Block old = block;
    block.room = 2 * block.room + 16;
    block.cells = zeroed(block.room, sizeof(Entry));
    for_each_cell(old, [&](Cell& cell, size_t own) { entry_for(block, own) = {own, &cell}; });
    __builtin_free(old.cells);
  }
  Entry& entry = entry_for(block, number);
  if (entry.cell != nullptr || !may_make) return entry.cell;
  ++block.length;
  entry = {number, reinterpret_cast<Cell*>(zeroed(1, block.level->cell_size))};
  entry.cell->block = &block;
  return entry.cell;
}

// Takes coordinates within the level's shape. Gives null if the cell is not there and `may_make` is false.
inline Cell* find(Level& level, const int* index, bool may_make) {
  int outer[most_axes] = {};
  size_t number = 0;
  for (int axis = 0; axis < level.rank; ++axis) {
    outer[axis] = index[axis] / level.extent[axis];
    number = number * size_t(level.extent[axis]) + size_t(index[axis] % level.extent[axis]);
  }
  Block* block = level.only_block;
  if (level.parent == nullptr) {
    level.was_indexed = true;
  } else {
    Cell* above = find(*level.parent, outer, may_make);
    if (above == nullptr) return nullptr;
    Block*& child = block_in(*above, level.offset_in_parent);
    if (child == nullptr && !may_make) return nullptr;
    if (child == nullptr) {
      child = new Block{&level, above, {}, nullptr, 0, 0};
      for (int axis = 0; axis < level.rank; ++axis) child->first[axis] = outer[axis] * level.extent[axis];
    }
    block = child;
  }
  if (block->cells == nullptr && !may_make) return nullptr;
  if (level.kind == Kind::hash) return find_hashed(*block, number, may_make);
  if (block->cells == nullptr) block->cells = zeroed(level.cell_count, level.cell_size);
  Cell& cell = cell_of(*block, number);
  cell.block = block;
  return &cell;
}

inline void activate_path(Cell* cell) {
  for (; cell != nullptr && !cell->is_active; cell = cell->block->above) {
    cell->is_active = true;
    Level& level = *cell->block->level;
    if (level.capacity < 0 || ++level.active_count <= level.capacity) continue;
    char message[128];
    snprintf(message, sizeof message,
             "a pool is full at its capacity of %lld; deactivate cells, or raise the capacity",
             static_cast<long long>(level.capacity));
    native::on_failure(message);
  }
}

inline void notice_writes(Block& block);

// Activates the cell if anything in it or below it has been written.
inline void notice_writes(Cell& cell) {
  if (cell.block == nullptr || cell.is_active) return;
  for (Member* member = cell.block->level->members; member != nullptr; member = member->next) {
    if (member->child == nullptr) {
      if (!all_zero(bytes_of(cell) + member->offset, member->size)) activate_path(&cell);
    } else if (Block* child = block_in(cell, member->offset)) {
      notice_writes(*child);
    }
  }
}

// The same for all cells of a block, and for all below them.
inline void notice_writes(Block& block) {
  for_each_cell(block, [&](Cell& cell, size_t) {
    if (!cell.is_active) return notice_writes(cell);
    for (Member* member = block.level->members; member != nullptr; member = member->next)
      if (member->child != nullptr && block_in(cell, member->offset) != nullptr)
        notice_writes(*block_in(cell, member->offset));
  });
}

// Takes coordinates within the level's shape.
inline bool is_active_at(Level& level, const int* index) {
  if (!level.is_sparse) return true;
  if (level.kind == Kind::dense) {
    int outer[most_axes] = {};
    for (int axis = 0; axis < level.rank; ++axis) outer[axis] = index[axis] / level.extent[axis];
    return is_active_at(*level.parent, outer);
  }
  Cell* cell = find(level, index, false);
  if (cell == nullptr) return false;
  if (level.kind == Kind::dynamic) return index[level.rank - 1] < cell->block->length;
  notice_writes(*cell);
  return cell->is_active;
}

inline void clear(Block& block);

inline void clear(Cell& cell) {
  if (cell.block == nullptr) return;
  Level& level = *cell.block->level;
  if (cell.is_active && level.capacity >= 0) --level.active_count;
  cell.is_active = false;
  for (Member* member = level.members; member != nullptr; member = member->next) {
    if (member->child == nullptr)
      __builtin_memset(bytes_of(cell) + member->offset, 0, member->size);
    else if (Block* child = block_in(cell, member->offset))
      clear(*child);
  }
}

inline void clear(Block& block) {
  if (block.level->kind == Kind::dynamic) block.length = 0;
  for_each_cell(block, [](Cell& cell, size_t) { clear(cell); });
}

// Calls function(block) for each block of the level that has cells.
template <class Function>
void for_each_block(Level& level, Block& block, const Function& function) {
  if (block.cells == nullptr) return;
  if (block.level == &level) return function(block);
  Level* next = &level;
  while (next->parent != block.level) next = next->parent;
  for_each_cell(block, [&](Cell& cell, size_t) {
    if (Block* child = block_in(cell, next->offset_in_parent)) for_each_block(level, *child, function);
  });
}

// Cells above stay active, so the writes that activated them are noticed first.
inline void deactivate_now(Level& level, Cell* cell_or_all) {
  if (cell_or_all != nullptr) {
    notice_writes(*cell_or_all);
    return clear(*cell_or_all);
  }
  for_each_block(level, *top_of(level).only_block, [](Block& block) {
    notice_writes(block);
    clear(block);
  });
}

// Appends the coordinates of the active cells of the nearest level that is not dense, and gives that level.
inline Level& list_active_cells(Level& sparse_level, Buffer& coordinates) {
  Level* level = &sparse_level;
  while (level->kind == Kind::dense) level = level->parent;
  for_each_block(*level, *top_of(*level).only_block, [&](Block& block) {
    for_each_cell(block, [&](Cell& cell, size_t number) {
      notice_writes(cell);
      if (level->kind == Kind::dynamic ? number >= size_t(block.length) : !cell.is_active) return;
      int index[most_axes] = {};
      size_t rest = number;
      for (int axis = level->rank - 1; axis >= 0; rest /= size_t(level->extent[axis--]))
        index[axis] = block.first[axis] + int(rest % size_t(level->extent[axis]));
      coordinates.append(index, sizeof index);
    });
  });
  return *level;
}

}  // namespace tic::detail::serial
