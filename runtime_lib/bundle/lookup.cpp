// Look-up by name, with suggestions.
#include <algorithm>
#include <numeric>
#include <span>

#include "bundle/bundle.h"
#include "error.h"

namespace tic::rt {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// A part of a name counts as near, because callers often leave out the namespace or the index.
bool is_near(std::string_view wanted, std::string_view name) {
  if (wanted.size() >= 3 && name.find(wanted) != std::string_view::npos) return true;
  return edit_distance(wanted, name) <= std::max<size_t>(2, wanted.size() / 3);
}

std::string short_list(std::vector<std::string_view> names) {
  constexpr size_t most = 12;
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("...");
  }
  return comma_list(names);
}

using NameAt = const char* (*)(const void* items, size_t index);

size_t index_named(const Bundle& bundle, const void* items, size_t count, NameAt name_at, const char* noun,
                   std::string_view wanted) {
  for (size_t i = 0; i < count; ++i) {
    if (name_at(items, i) == wanted) return i;
  }
  std::vector<std::string_view> all, near;
  for (size_t i = 0; i < count; ++i) {
    all.emplace_back(name_at(items, i));
    if (is_near(wanted, all.back())) near.emplace_back(name_at(items, i));
  }
  fail(TIC_NOT_FOUND, "'", bundle.name, "' has no ", noun, " named '", wanted, "'; ",
       near.empty() ? concat("its ", noun, "s: ", short_list(all))
                    : concat("did you mean ", short_list(near), "?"));
}

template <class T>
const T& find_named(const Bundle& bundle, std::span<const T* const> items, const char* noun,
                    std::string_view wanted) {
  const NameAt name_at = [](const void* list, size_t index) {
    return static_cast<const T* const*>(list)[index]->name;
  };
  return *items[index_named(bundle, static_cast<const void*>(items.data()), items.size(), name_at, noun,
                            wanted)];
}

bool has_signature(const Kernel& kernel, uint64_t signature) { return kernel.signature == signature; }

// A header's signature also covers the origin, unless it is of release 0.1. docs/bundles.md gives the
// formula.
bool has_signature(const Field& field, uint64_t signature) {
  uint64_t placed = field.signature;
  for (const int64_t first : std::span(field.origin, field.rank))
    placed = placed * 0x9e3779b97f4a7c15 + first;
  return signature == placed || signature == field.signature;
}

template <class Internal, class T>
const Internal& match(const Bundle& bundle, std::span<const T* const> items, const char* noun,
                      const TicSymbol& symbol) {
  auto matches = [&](const T* item) {
    return has_signature(*static_cast<const Internal*>(item), symbol.signature);
  };
  if (symbol.index < items.size() && matches(items[symbol.index]))
    return static_cast<const Internal&>(*items[symbol.index]);
  if (const auto moved = std::ranges::find_if(items, matches); moved != items.end())
    return static_cast<const Internal&>(**moved);
  const std::string_view name = symbol.name ? symbol.name : "";
  const bool is_there = std::ranges::any_of(items, [&](const T* item) { return item->name == name; });
  fail(TIC_BAD_BUNDLE, "'", bundle.name,
       "' does not match the header that this program was compiled with: ", noun, " '", name,
       is_there ? "' has changed" : "' is gone", "; build both from the same source");
}

}  // namespace

const Kernel& match_kernel(const Bundle& bundle, const TicSymbol& symbol) {
  return match<Kernel, TicKernel>(bundle, {bundle.kernels, bundle.kernel_count}, "kernel", symbol);
}

const Field& match_field(const Bundle& bundle, const TicSymbol& symbol) {
  return match<Field, TicField>(bundle, {bundle.fields, bundle.field_count}, "field", symbol);
}

const TicKernel& find_kernel(const Bundle& bundle, std::string_view name) {
  return find_named<TicKernel>(bundle, {bundle.kernels, bundle.kernel_count}, "kernel", name);
}

const TicNode& find_node(const Bundle& bundle, std::string_view name) {
  return find_named<TicNode>(bundle, {bundle.nodes, bundle.node_count}, "node", name);
}

const TicField& find_field(const Bundle& bundle, std::string_view name) {
  return find_named<TicField>(bundle, {bundle.fields, bundle.field_count}, "field", name);
}

const TicSetting& find_setting(const Bundle& bundle, std::string_view name) {
  return find_named<TicSetting>(bundle, {bundle.settings, bundle.setting_count}, "setting", name);
}

const Target& find_target(const Bundle& bundle, std::string_view name) {
  if (name == "d3d11" || name == "d3d12") name = "hlsl";
  if (const auto refused = bundle.refused_targets.find(name); refused != bundle.refused_targets.end())
    fail(refused->second.status, refused->second.message);
  const std::span targets(bundle.targets, bundle.target_count);
  // Finding one allocates nothing, which callers that cannot fail rely on.
  for (const TicTarget* target : targets)
    if (target->name == name) return *static_cast<const Target*>(target);
  std::vector<std::string_view> names;
  for (const TicTarget* target : targets) names.emplace_back(target->name);
  fail(TIC_UNSUPPORTED, "'", bundle.name, "' has no code for target '", name,
       "' (it has: ", comma_list(names), "); build it again with --target ", name);
}

}  // namespace tic::rt
