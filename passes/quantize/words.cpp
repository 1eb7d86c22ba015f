#include "passes/quantize/words.h"

#include <algorithm>
#include <bit>

namespace tic::passes {
using namespace ir;
namespace {

constexpr int word_bits = 32;

// Each scalar takes the first word that has room for it.
void assign_positions(Module& module, const std::vector<int>& group) {
  std::vector<int> used;
  for (int id : group) {
    Quantization& code = code_of(module.fields[id]);
    while (code.positions.size() < module.fields[id].scalars.size()) {
      auto word = std::ranges::find_if(used, [&](int bits) { return bits + code.bits <= word_bits; });
      if (word == used.end()) word = used.insert(word, 0);
      code.positions.push_back(static_cast<int>(word - used.begin()) * word_bits + *word);
      *word += code.bits;
    }
  }
  for (int id : group) {
    Quantization& code = code_of(module.fields[id]);
    code.cell_words = static_cast<int>(used.size());
    if (used.size() == 1)
      code.cells_per_word = word_bits / static_cast<int>(std::bit_ceil<unsigned>(used[0]));
  }
}

Field words_for(const Module& module, const Field& first) {
  const Quantization& code = code_of(first);
  const Field& holder = first.pool ? module.fields[*first.pool] : first;
  Field words{.name = first.name,
              .role = FieldRole::pool,
              .element_size = int64_t{4} * code.cell_words,
              .element_alignment = 4,
              .smallest_scalar = 4,
              .shape = holder.shape,
              .origin = holder.origin,
              .node = holder.node,
              .location = holder.location};
  if (code.cells_per_word == 1) return words;
  words.shape.back() = round_up(words.shape.back(), code.cells_per_word) / code.cells_per_word;
  words.origin.back() = 0;
  words.node = no_node;
  return words;
}

}  // namespace

CodedFields lay_out_words(Module& module) {
  std::map<int, std::vector<int>> groups;
  for (int id = 0; id < std::ssize(module.fields); ++id)
    if (module.fields[id].quantization) groups[code_of(module.fields[id]).group].push_back(id);
  CodedFields coded;
  for (const auto& [leader, group] : groups) {
    assign_positions(module, group);
    int words = static_cast<int>(module.fields.size());
    module.fields.push_back(words_for(module, module.fields[leader]));
    for (int id : group) {
      Field& field = module.fields[id];
      coded[field.pool.value_or(id)] = id;
      if (field.pool) module.fields[*field.pool].role = FieldRole::node;
      field.pool = words;
      std::vector<LayoutNode::Content>& contents = module.nodes[field.node].contents;
      auto own = std::ranges::find_if(
          contents, [&](auto each) { return each.part != LayoutNode::Part::child && each.id == id; });
      if (id == leader && module.fields[words].node != no_node)
        own->id = words;
      else
        contents.erase(own);
    }
  }
  return coded;
}

}  // namespace tic::passes
