#include "cli/commands/trees.h"

#include <iomanip>
#include <iostream>

#include "runtime_lib/bundle/bundle.h"

namespace tic::cli {
namespace {

// A node or a field. Parents come before what they hold.
struct Item {
  size_t depth, parent;
  std::string name, description;
  uint64_t bytes;  // with all that it holds
};

std::string describe(const TicNode& node) {
  constexpr const char* kinds[] = {"dense", "pointer", "bitmasked", "dynamic", "hash"};
  const std::span extents =
      std::span(node.extents, node.rank).last(node.kind == TIC_NODE_DYNAMIC ? 1 : node.rank);
  const std::string call = concat(kinds[node.kind], "(", join(extents), ")");
  return rt::internal(&node).has_pool() ? concat(call, ".capacity(", node.capacity, ")") : call;
}

class Forest {
 public:
  explicit Forest(const runtime::Bundle& bundle) : bundle(bundle) { add_contents(nullptr, 0, 1); }

  std::vector<Item> items{{0, 0, "root", "", 0}};

 private:
  void add_contents(const TicNode* node, size_t item, uint64_t payloads) {
    auto add = [&](const char* name, const std::string& description, uint64_t bytes) {
      items.push_back({items[item].depth + 1, item, name, description, bytes});
      return items.size() - 1;
    };
    for (const TicField* field : bundle.fields()) {
      if (node == nullptr || field->node != node) continue;
      const rt::Code* code = static_cast<const rt::Field*>(field)->code;
      const size_t added = code ? add(field->name, concat(field->type->name, " as ", code->spelling()),
                                      payloads * code->bits * code->positions.size() / 8)
                                : add(field->name, field->type->name, payloads * field->type->size);
      items[item].bytes += items[added].bytes;
    }
    for (const TicNode* child : bundle.nodes()) {
      if (child->parent != node) continue;
      uint64_t cells = 1;
      for (int64_t extent : std::span(child->extents, child->rank)) cells *= extent;
      const uint64_t pool = rt::internal(child).slots + 1;
      // The tables of each kind of node, as docs/bundles.md lists them.
      const uint64_t words[] = {0, payloads * cells + 3 * pool + 1, payloads * ((cells + 31) / 32), payloads,
                                5 * pool + 1};
      const size_t added = add(child->name, describe(*child), 4 * words[child->kind]);
      add_contents(child, added, rt::internal(child).has_pool() ? pool : payloads * cells);
      items[item].bytes += items[added].bytes;
    }
  }

  const runtime::Bundle& bundle;
};

std::string escaped(const std::string& text) {
  const std::string quoted = concat(std::quoted(text));
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

Table list_trees(const runtime::Bundle& bundle) {
  Table table;
  const Forest forest(bundle);
  for (const Item& item : std::span(forest.items).subspan(1))
    table.push_back(
        {std::string(2 * (item.depth - 1), ' ') + item.name, item.description, format_size(item.bytes)});
  return table;
}

void draw_trees(const runtime::Bundle& bundle) {
  const std::vector<Item> items = Forest(bundle).items;
  std::cout << "digraph layouts {\n  node [shape=box];\n";
  for (size_t k = 0; k < items.size(); ++k) {
    std::cout << "  n" << k << " [label=\"" << escaped(items[k].name) << "\\n";
    if (k > 0) std::cout << escaped(items[k].description) << "\\n";
    std::cout << format_size(items[k].bytes) << "\"];\n";
    if (k > 0) std::cout << "  n" << items[k].parent << " -> n" << k << ";\n";
  }
  std::cout << "}\n";
}

}  // namespace tic::cli
