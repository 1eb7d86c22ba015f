// Indexing, and the calls that build and change layout trees.
#pragma once

#include <tic/lang/layouts.h>

namespace tic::detail {

template <class T, class... Index>
T& element(const Handle& storage, Index... index) {
  const int indices[] = {index..., 0};
  return *reinterpret_cast<T*>(serial::locate(storage, indices, sizeof(T), false));
}
template <int Axis>
int extent(const Handle& storage) {
  return storage.extent[Axis];
}
template <int Axis>
int origin(const Handle& storage) {
  return storage.origin[Axis];
}

template <class... Index>
char& list(const Handle& storage, Index... index) {
  if (storage.level == nullptr || storage.level->kind != serial::Kind::dynamic)
    serial::stop("this field has no lists; place it in a 'dynamic' node");
  const int indices[] = {int(index)..., 0};
  return *serial::locate(storage, indices, 1, true);
}

namespace serial {

inline Cell& as_cell(const char& cell) { return reinterpret_cast<Cell&>(const_cast<char&>(cell)); }

struct Layouts {
  template <int Rank>
  static Node<Rank> add(const Handle* parent, Kind kind, const int (&extent)[Rank]) {
    Node<Rank> node;
    node.handle.rank = Rank;
    node.handle.level = add_level(parent != nullptr ? parent->level : nullptr, kind, Rank, extent);
    for (int axis = 0; axis < Rank; ++axis) node.handle.extent[axis] = node.handle.level->shape[axis];
    return node;
  }

  template <class T, int Rank>
  static void place(const Handle& node, vec<int, Rank> origin, Field<T, Rank>& field) {
    field.handle = node;
    const size_t copies = node.round != nullptr ? 2 : 1;  // a quantised element keeps its last rounded value
    field.handle.offset_in_cell = add_member(*node.level, copies * sizeof(T), alignof(T), nullptr);
    for (int axis = 0; axis < Rank; ++axis) field.handle.origin[axis] = origin[axis];
  }
};

}  // namespace serial

inline bool is_active(const char& place) {
  serial::Cell* cell = &serial::as_cell(place);
  if (cell->block == nullptr) return false;
  while (cell != nullptr && cell->block->level->kind == serial::Kind::dense) cell = cell->block->above;
  if (cell == nullptr) return true;
  if (cell->block->level->kind == serial::Kind::dynamic)
    return number_of(*cell) < size_t(cell->block->length);
  notice_writes(*cell);
  return cell->is_active;
}
inline void activate(const char& place) {
  if (serial::Cell& cell = serial::as_cell(place); cell.block != nullptr) activate_path(&cell);
}
inline void deactivate(const char& place) {
  if (serial::Cell& cell = serial::as_cell(place); cell.block != nullptr)
    serial::request({cell.block->level, &cell});
}
inline void deactivate_all(const Handle& node) { serial::request({node.level, nullptr}); }
inline void deactivate_sparse_nodes(serial::Level& level) {
  if (level.is_sparse) return serial::request({&level, nullptr});
  for (serial::Member* member = level.members; member != nullptr; member = member->next)
    if (member->child != nullptr) deactivate_sparse_nodes(*member->child);
}
inline void deactivate_every_node() {
  for (serial::Level* tree = serial::trees; tree != nullptr; tree = tree->next_tree)
    deactivate_sparse_nodes(*tree);
}

inline int extend_list(const char& list) {
  serial::Block* block = serial::as_cell(list).block;
  if (block == nullptr || size_t(block->length) == block->level->cell_count) return -1;
  activate_path(block->above);
  return block->length++;
}
inline int check_room(const char&, int slot) { return slot; }
inline int list_length(const char& list) {
  serial::Block* block = serial::as_cell(list).block;
  return block != nullptr ? block->length : 0;
}
inline void clear_list(const char& list) {
  if (serial::Block* block = serial::as_cell(list).block) clear(*block);
}

template <StackSize Kind, int>
int texture_size(const Handle& texture) {
  return texture.stack[int(Kind)];
}
template <bool, class... Index>
void note_texture_use(const Handle&, Index...) {}

#define TIC_NODE_KIND(kind)                                                                           \
  template <int Rank>                                                                                 \
  template <Integer... Extent>                                                                        \
  Node<Rank> Node<Rank>::kind(Extent... extent) const {                                               \
    return serial::Layouts::add<Rank>(&this->handle, serial::Kind::kind,                              \
                                      {serial::checked_size(i64(extent))...});                        \
  }                                                                                                   \
  template <Integer... Extent>                                                                        \
  Node<sizeof...(Extent)> Root::kind(Extent... extent) const {                                        \
    return serial::Layouts::add(nullptr, serial::Kind::kind, {serial::checked_size(i64(extent))...}); \
  }
TIC_NODE_KIND(dense)
TIC_NODE_KIND(pointer)
TIC_NODE_KIND(bitmasked)
TIC_NODE_KIND(hash)
#undef TIC_NODE_KIND

template <int Rank>
template <Integer Length>
Node<Rank + 1> Node<Rank>::dynamic(Length length) const {
  int extent[Rank + 1];
  for (int axis = 0; axis <= Rank; ++axis) extent[axis] = axis < Rank ? 1 : serial::checked_size(i64(length));
  return serial::Layouts::add(&this->handle, serial::Kind::dynamic, extent);
}
template <Integer Length>
Node<1> Root::dynamic(Length length) const {
  return serial::Layouts::add(nullptr, serial::Kind::dynamic, {serial::checked_size(i64(length))});
}

template <int Rank>
template <Integer Count>
Node<Rank> Node<Rank>::capacity(Count cells) const {
  this->handle.level->capacity = serial::checked_size(i64(cells));
  top_of(*this->handle.level).has_capacity = true;
  return *this;
}

template <int Rank>
template <class... T, int... FieldRank>
Node<Rank> Node<Rank>::place_at(typename IndexOf<Rank>::Type origin, Field<T, FieldRank>&... fields) const {
  (serial::Layouts::place(this->handle, vec<int, Rank>(origin), fields), ...);
  return *this;
}
template <int Rank>
template <class... T, int... FieldRank>
Node<Rank> Node<Rank>::place(Field<T, FieldRank>&... fields) const {
  return place_at({}, fields...);
}
// Where elements lie cannot be seen from a kernel.
template <int Rank>
template <class... T, int... FieldRank>
Node<Rank> Node<Rank>::place_split(Field<T, FieldRank>&... fields) const {
  return place_at({}, fields...);
}

}  // namespace tic::detail
