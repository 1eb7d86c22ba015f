// What follows from the settings: their values, the shapes of nodes and fields, and each target's section.
#include <algorithm>

#include "bundle/manifest.h"
#include "bundle/settings.h"

namespace tic::rt {
namespace {

void show_values(Bundle& bundle) {
  Pointers settings = bundle.arena.make_pointers<TicSetting>(bundle.setting_count);
  for (const TicSetting* declared : std::span(bundle.settings, bundle.setting_count)) {
    TicSetting& setting = bundle.arena.make<TicSetting>() = *declared;
    setting.value = value_of(setting, bundle.values.bits[setting.index]);
    settings.push_back(&setting);
  }
  bundle.settings = settings.data();
}

void read_stack(const Json& json, Bundle& bundle, Field& field) {
  field.level_extent = static_cast<int64_t>(read_size(json["extent"], bundle.sizes, 1, INT32_MAX));
  field.levels = read_size(json["levels"], bundle.sizes, 1, 31);
  field.layers = read_size(json["layers"], bundle.sizes, 1, INT32_MAX);
  int64_t first[] = {field.level_extent, field.shape[1], field.shape[2]};
  if (field.levels - 1 >= most_levels(first, field.rank) || (field.rank != 2 && field.layers != 1) ||
      start_of_level(field.level_extent, field.levels) * field.layers != field.shape[0])
    json.reject("does not fit the shape");
}

void read_shape(const Json& json, Bundle& bundle, Field& field) {
  field.size = field.type->size;
  const Json::Items shape = json["shape"].list();
  for (size_t axis = 0; axis < field.rank; ++axis) {
    field.shape[axis] = static_cast<int64_t>(read_size(shape[axis], bundle.sizes, 1, INT32_MAX));
    field.size = saturating_multiply(field.size, field.shape[axis]);
  }
  field.levels = field.layers = 1;
  field.level_extent = field.shape[0];
  if (field.format != TIC_FORMAT_NONE && json.has("stack")) read_stack(json["stack"], bundle, field);
  if (!json.has("node")) return;
  if (json.has("code") && !field.code) field.code = &read_code(json["code"], *field.type, bundle.arena);
  field.node = bundle.nodes[json["node"].index(bundle.node_count)];
  if (field.rank != field.node->rank || !std::ranges::equal(field.shape, field.node->shape))
    json.reject("does not have the shape of its node");
}

void read_shapes(const Json& manifest, Bundle& bundle) {
  Pointers fields = bundle.arena.make_pointers<TicField>(bundle.field_count);
  for (const Json& item : manifest["fields"].list()) {
    Field& field = bundle.arena.make<Field>() = bundle.field(fields.size());
    read_shape(item, bundle, field);
    fields.push_back(&field);
  }
  bundle.fields = fields.data();
}

}  // namespace

std::string explain_refusal(const Error& error, const Bundle& bundle) {
  if (!bundle.loaded || !error.message.starts_with(Json::damaged)) return error.message;
  return concat("the fields of '", bundle.name, "' cannot be laid out", blame_settings(bundle, nullptr), ": ",
                std::string_view(error.message).substr(Json::damaged.size()));
}

void read_sized_parts(const Json& manifest, Bundle& bundle, const char* only_target) {
  show_values(bundle);
  try {
    bundle.sizes = read_sizes(manifest, bundle, TIC_BAD_BUNDLE);
    read_nodes(manifest, bundle);
    read_shapes(manifest, bundle);
  } catch (const Error& error) {
    fail(bundle.loaded ? TIC_INVALID_ARGUMENT : error.status, explain_refusal(error, bundle));
  }
  read_targets(manifest["targets"], bundle, only_target);
}

}  // namespace tic::rt
