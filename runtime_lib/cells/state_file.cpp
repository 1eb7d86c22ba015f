#include "cells/state_file.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <span>
#include <utility>

#include "bundle/files.h"
#include "error.h"

namespace tic::rt {
namespace {

constexpr std::string_view magic = "ticstate";
constexpr uint64_t state_format = 1;

uint64_t hash_of(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

// Empty for a dense layout, whose order in memory does not show in the file.
std::string describe_path(const TicNode* node) {
  std::string text;
  for (node = node && node->is_sparse ? node : nullptr; node; node = node->parent) {
    text += concat("/", static_cast<int>(node->kind));
    for (int64_t extent : std::span(node->extents, node->rank)) text += concat(",", extent);
  }
  return text;
}

uint64_t signature_of(const Bundle& bundle, const TicField& field) {
  std::string text = concat(bundle.field(field.index).signature, describe_path(field.node));
  for (int64_t first : std::span(field.origin, field.rank)) text += concat("@", first);
  return hash_of(text);
}

std::vector<const Node*> gates_of(const Bundle& bundle) {
  std::vector<const Node*> gates;
  for (const TicNode* node : std::span(bundle.nodes, bundle.node_count))
    if (node->kind != TIC_NODE_DENSE) gates.push_back(&internal(node));
  return gates;
}

uint64_t signature_of(const std::vector<const Node*>& gates) {
  std::string text;
  for (const Node* node : gates) text += describe_path(node) + ";";
  return hash_of(text);
}

struct Writer {
  std::byte* extend(size_t size) {
    bytes.resize(bytes.size() + size);
    return reinterpret_cast<std::byte*>(bytes.data() + bytes.size() - size);
  }
  void number(uint64_t value) { store(extend(sizeof value), value); }

  std::string bytes{magic};
};

struct Reader {
  const std::byte* take(size_t size) {
    if (size > rest.size()) fail(TIC_BAD_STATE, "it ends too soon");
    return reinterpret_cast<const std::byte*>(std::exchange(rest, rest.substr(size)).data());
  }
  uint64_t number() { return load<uint64_t>(take(sizeof(uint64_t))); }

  std::string_view rest;
};

size_t mask_size(const Node& node) { return (node.cells + 7) / 8; }

Reader check_header(std::string_view file, const Bundle& bundle) {
  if (!file.starts_with(magic)) fail(TIC_BAD_STATE, "it is not a state that tic saved");
  Reader in{file.substr(magic.size())};
  if (const uint64_t version = in.number(); version != state_format)
    fail(TIC_BAD_STATE, "its format is version ", version, ", but this runtime reads version ", state_format);
  if (const uint64_t hash = in.number(); hash != hash_of(in.rest))
    fail(TIC_BAD_STATE, "it is damaged or cut short");
  if (const uint64_t count = in.number(); count != bundle.field_count)
    fail(TIC_BAD_STATE, "it has ", count, " fields, and '", bundle.name, "' has ", bundle.field_count);
  for (const TicField* field : std::span(bundle.fields, bundle.field_count))
    if (in.number() != signature_of(bundle, *field))
      fail(TIC_BAD_STATE, "it does not have field '", field->name,
           "' in this order, with this type, shape and sparse layout");
  if (in.number() != signature_of(gates_of(bundle))) fail(TIC_BAD_STATE, "it has other sparse nodes");
  return in;
}

void restore(Instance& instance, Reader in) {
  const Bundle& bundle = instance.bundle();
  const RandomState random{in.number(), static_cast<uint32_t>(in.number())};
  Cells cells = instance.cells();
  cells.clear();
  for (const Node* node : gates_of(bundle)) {
    cells.for_each_active(node->parent, [&](size_t container, const Coordinates&) {
      const std::byte* mask = in.take(mask_size(*node));
      for (size_t local = 0; local < node->cells; ++local)
        if ((std::to_integer<int>(mask[local / 8]) >> local % 8) & 1)
          cells.activate_child(*node, container, local);
    });
  }
  std::vector<FieldWrite> dense;
  for (const TicField* field : std::span(bundle.fields, bundle.field_count)) {
    auto read_cell = [&](size_t, const Coordinates& at) {
      cells.write(*field, at, in.take(field->type->size));
    };
    if (is_sparse(*field))
      cells.for_each_active(field->node, read_cell);
    else
      dense.push_back(instance.plan_write(*field, in.take(field->size)));
  }
  if (!in.rest.empty()) fail(TIC_BAD_STATE, "it goes on after the last field");
  // The instance changes only from here on.
  commit_together(cells.draft, dense);
  instance.set_random_state(random);
}

}  // namespace

void save_state(Instance& instance, const char* path) {
  const Bundle& bundle = instance.bundle();
  const std::span fields(bundle.fields, bundle.field_count);
  Cells cells = instance.cells();
  Writer out;
  out.number(state_format);
  out.number(0);
  const size_t hashed_from = out.bytes.size();
  out.number(fields.size());
  for (const TicField* field : fields) out.number(signature_of(bundle, *field));
  out.number(signature_of(gates_of(bundle)));
  const RandomState random = instance.random_state();
  out.number(random.seed);
  out.number(random.counter);
  for (const Node* node : gates_of(bundle)) {
    cells.for_each_active(node->parent, [&](size_t container, const Coordinates&) {
      std::byte* mask = out.extend(mask_size(*node));
      for (size_t local = 0; local < node->cells; ++local)
        if (cells.child(*node, container, local)) mask[local / 8] |= std::byte{1} << local % 8;
    });
  }
  for (const TicField* field : fields) {
    auto write_cell = [&](size_t, const Coordinates& at) {
      cells.read(*field, at, out.extend(field->type->size));
    };
    if (is_sparse(*field))
      cells.for_each_active(field->node, write_cell);
    else
      instance.read_field(*field, out.extend(field->size), field->size);
  }
  store(&out.bytes[hashed_from - sizeof(uint64_t)], hash_of(std::string_view(out.bytes).substr(hashed_from)));
  replace_file(path, out.bytes);
}

void load_state(Instance& instance, const char* path) {
  instance.wait();
  try {
    const std::string file = read_file(utf8_path(path), "it", TIC_BAD_STATE);
    restore(instance, check_header(file, instance.bundle()));
  } catch (const Error& error) {
    fail(error.status, "cannot load the state '", path, "': ", error.message);
  }
}

}  // namespace tic::rt
