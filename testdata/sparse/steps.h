// Applies the steps that tests/sparse/random_trees.py chooses to any tree, and checks it after each.
#pragma once

#include <tic/lang.h>
using namespace tic;

enum class Action {
  write,
  scatter,
  scatter_and_deactivate,
  activate,
  deactivate,
  deactivate_all,
  thin,
  gather,
  grow,
  append,
  clear
};

struct Step {
  Action action;
  int level;
  u32 key;
  int count;
  u32 digests[4];
};

inline u32 mixed(u32 a, u32 b) {
  u32 value = (a * 0x9e3779b1u + b) * 0x85ebca6bu;
  return value ^ value >> 15;
}

// An index of rank 1 is an int.
inline int& on(int& index, int) { return index; }
template <int Rank>
int& on(vec<int, Rank>& index, int axis) {
  return index[axis];
}

template <class Index>
constexpr int rank_of = sizeof(Index) / sizeof(int);

u32 weight(auto cell, int rank) {
  u32 value = 1;
  for (int axis = 0; axis < rank; ++axis) value = mixed(value, on(cell, axis));
  return value;
}

auto pick(const auto& node, u32 key) {
  auto cell = node.shape();
  for (int axis = 0; axis < rank_of<decltype(cell)>; ++axis)
    on(cell, axis) = mixed(key, axis) % node.shape(axis);
  return cell;
}

void for_each_neighbour(auto cell, const auto& field, auto visit) {
  for (int axis = 0; axis < rank_of<decltype(cell)>; ++axis) {
    for (int way : {-1, 1}) {
      auto near = cell;
      on(near, axis) += way;
      if (u32(on(near, axis) - field.origin(axis)) < u32(field.shape(axis))) visit(near);
    }
  }
}

template <int Rank, int Count>
void run_steps(const Step (&steps)[Count], Field<u32, Rank>& values, Field<u32, Rank>& sums,
               Field<u8, Rank + 1>& lists, const auto&... nodes) {
  auto origin = values.shape();
  for (int axis = 0; axis < Rank; ++axis) on(origin, axis) = values.origin(axis);
  for (int n = 0; n < Count; ++n) {
    const auto [action, level, key, count, digests] = steps[n];
    auto on_node = [&](auto use) {
      int depth = 0;
      ((depth++ == level ? use(nodes) : void()), ...);
    };
    if (action == Action::write) values[pick(sums, key) + origin] += 1;
    if (action == Action::scatter)
      for (int k : range(count)) values[pick(sums, key + k) + origin] += k + 1;
    if (action == Action::gather) {
      for (auto cell : sums) {
        u32 sum = 0, k = 0;
        for_each_neighbour(cell + origin, values, [&](auto near) { sum += ++k * values[near]; });
        sums[cell] = sum;
      }
    }
    if (action == Action::grow)
      for (auto cell : values) for_each_neighbour(cell, values, [&](auto near) { values[near] += 1; });
    if (action == Action::append)
      for (int k : range(count))
        if (lists.append(pick(sums, key + k), 1) < 0) continue;
    if (action == Action::clear)
      for (int k = 0; k < count; ++k) lists.clear(pick(sums, key + k));
    on_node([&](const auto& node) {
      if (action == Action::activate) node.activate(pick(node, key));
      if (action == Action::deactivate) node.deactivate(pick(node, key));
      if (action == Action::deactivate_all) node.deactivate_all();
      if (action == Action::thin)
        for (auto cell : node)
          if (mixed(weight(cell, Rank), key) % 3 == 0) node.deactivate(cell);
      if (action == Action::scatter_and_deactivate) {
        for (int k : range(count)) {
          if (k % 3 == 0) node.deactivate(pick(node, key + count + k));
          values[pick(sums, key + k) + origin] += k + 1;
        }
      }
    });

    u32 found[4] = {}, depth = 0;
    auto add_cells = [&](const auto& node, u32 factor) {
      for (auto cell : node) found[0] += factor * weight(cell, Rank) * node.is_active(cell);
    };
    (add_cells(nodes, ++depth), ...);
    // Every cell, active or not.
    for (auto cell : ndrange(values.shape())) found[1] += weight(cell, Rank) * values[cell + origin];
    for (auto cell : sums) found[2] += weight(cell, Rank) * sums[cell];
    for (auto item : lists) found[3] += weight(item, Rank) * lists[item];
    for (int k = 0; k < 4; ++k) check(found[k] == digests[k], "digest {} after step {}", k, n);
  }
}
