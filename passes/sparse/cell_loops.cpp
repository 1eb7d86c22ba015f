#include "passes/sparse/cell_loops.h"

namespace tic::passes {
using namespace ir;
namespace {

Value* count_payloads(Tree& tree, int node) {
  if (node == no_node) return tree.b.word(1);
  if (tree[node].kind == NodeKind::pointer) return tree.get(node, NodeTable::live, tree.b.word(0));
  return tree.word(count_payloads(tree, tree[node].parent)) * tree.cells_in(node);
}

Value* nth_payload(Tree& tree, int node, Value* n) {
  Builder& b = tree.b;
  if (node == no_node) return b.word(0);
  if (tree[node].kind == NodeKind::pointer) return tree.get(node, NodeTable::list, n);
  if (!tree.cells_in(node).is_constant()) return n;
  Value* container = nth_payload(tree, tree[node].parent, Word(b, n) / tree.cells_in(node));
  return tree.number_of(node, {container, Word(b, n) % tree.cells_in(node)});
}

}  // namespace

void parallel_range(Tree& tree, const Values& extents, const std::function<void(const Values&)>& body) {
  Builder& b = tree.b;
  Region& inner = b.emit(Op::parallel_for, joined(Values(extents.size(), b.word(0)), extents)).body();
  while (inner.arguments.size() < extents.size()) b.function.add_argument(inner, i32);
  tree.is_parallel = true;
  b.inside(inner, [&] { body(inner.arguments); });
  tree.is_parallel = false;
}

void for_each_cell(Tree& tree, int node, const std::function<void(const Cell&, const Values&)>& body) {
  Builder& b = tree.b;
  if (tree[node].kind == NodeKind::pointer) {
    return parallel_range(tree, {count_payloads(tree, node)}, [&](const Values& index) {
      Cell cell = tree.cell_with(node, nth_payload(tree, node, index[0]));
      body(cell, tree.unflatten(node, cell.local));
    });
  }
  // Blocks, their rows and a row's cells are axes of the loop, so that neighbours share one walk.
  const Sizes& extents = tree[node].extents;
  Size row_length = extents.back(), rows = product({extents.begin(), extents.end() - 1});
  Values counts{count_payloads(tree, tree[node].parent), b.word(rows), b.word(row_length)};
  if (rows == 1) counts.erase(counts.begin() + 1);
  parallel_range(tree, counts, [&](const Values& index) {
    Value* container = nth_payload(tree, tree[node].parent, index[0]);
    Word row_start = Word(b, rows == 1 ? b.word(0) : index[1]) * row_length;
    Values locals = tree.unflatten(node, row_start);
    locals.back() = index.back();
    Cell cell{container, row_start + index.back(), nullptr, b.truth(true)};
    cell.payload = tree.number_of(node, cell);
    body(cell, locals);
  });
}

void for_each_word(Tree& tree, int node, const std::function<void(Value*, Value*)>& body) {
  Builder& b = tree.b;
  Size words = word_count(tree.module, node);
  parallel_range(tree, {count_payloads(tree, tree[node].parent), b.word(words)}, [&](const Values& index) {
    Value* container = nth_payload(tree, tree[node].parent, index[0]);
    body(container, Word(b, container) * words + index[1]);
  });
}

}  // namespace tic::passes
