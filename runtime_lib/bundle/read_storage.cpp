// Where a target keeps an instance's fields and control words.
#include <algorithm>

#include "bundle/manifest.h"
#include "bytes.h"

namespace tic::rt {
namespace {

constexpr size_t max_levels = 64;
constexpr size_t max_planar_scalars = size_t{1} << 20;

Control read_control(const Json& json, const Bundle& bundle, Target& target) {
  auto region = [&](const char* key, size_t size) { return read_address(json[key], size, target); };
  Control control;
  control.fault_size = word_size;
  for (const Message& message : bundle.messages) {
    if (message.is_fault())
      control.fault_size = std::max(control.fault_size, (1 + message.value_words) * word_size);
  }
  for (size_t i = 0; i < bundle.kernel_count; ++i) {
    const TicType* result = bundle.kernel(i).result;
    if (result) control.result_size = std::max(control.result_size, result->size);
  }
  control.seed = region("seed", sizeof(uint64_t));
  control.random_counter = region("random_counter", word_size);
  if (json.has("test_end")) control.test_end = region("test_end", word_size);
  control.fault = region("fault", control.fault_size);
  control.result = region("result", control.result_size);
  control.log_words = json["log_words"].size(UINT32_MAX);
  control.log = region("log", (1 + control.log_words) * word_size);
  return control;
}

// The address formula, at the largest digits.
size_t span_of(const Placement& placement, const TicField& field) {
  if (std::count(field.shape, field.shape + field.rank, 0) != 0) return 0;
  size_t outer = 0, last = 0;
  for (const Level& level : placement.levels) {
    outer = saturating_add(outer, last);
    last = 0;
    for (size_t axis = 0; axis < field.rank; ++axis) {
      last = saturating_add(last, saturating_multiply(level.extents[axis] - 1, level.strides[axis]));
    }
  }
  if (placement.planes == 0) return saturating_add(saturating_add(outer, last), field.type->size);
  size_t end = 0;
  for (const ScalarSlot& slot : flatten(*field.type)) {
    const size_t plane = saturating_multiply(slot.offset, placement.planes);
    const size_t cells = saturating_multiply(saturating_add(last, 1), scalar_size(slot.scalar));
    end = std::max(end, saturating_add(plane, cells));
  }
  return saturating_add(outer, end);
}

// A sparse field lies as a field of rank 1, with an element for each payload of its node.
// A quantised one lies as a field of its words.
TicField as_stored(const Field& field) {
  TicField stored = field;
  if (is_sparse(field)) {
    const size_t payloads = internal(field.node).payloads;
    stored = {field.name,
              field.index,
              field.type,
              1,
              {static_cast<int64_t>(payloads)},
              {},
              payloads * field.type->size};
  }
  if (!field.code) return stored;
  int64_t& last = stored.shape[stored.rank - 1];
  last = static_cast<int64_t>(round_up(last, field.code->cells_per_word) / field.code->cells_per_word);
  stored.type = field.code->words;
  return stored;
}

Placement read_placement(const Json& json, const TicField& field, Target& target) {
  Placement placement;
  placement.buffer = json["buffer"].index(target.buffers.size());
  placement.offset = read_size(json["offset"], target.sizes);
  placement.planes = read_size(json["planes"], target.sizes);
  if (placement.planes > 0 && field.type->scalar_count > max_planar_scalars)
    json.reject("has too many planes");
  for (const Json& item : json["levels"].list()) {
    Level& level = placement.levels.emplace_back();
    const Json::Items extents = item["extents"].list(field.rank);
    const Json::Items strides = item["strides"].list(field.rank);
    for (size_t axis = 0; axis < field.rank; ++axis) {
      level.extents[axis] = read_size(extents[axis], target.sizes, 1, INT32_MAX);
      level.strides[axis] = read_size(strides[axis], target.sizes);
    }
  }
  if (placement.levels.size() > max_levels) json.reject("has too many levels");
  for (size_t axis = 0; axis < field.rank; ++axis) {
    size_t cells = 1;
    for (const Level& level : placement.levels) cells = saturating_multiply(cells, level.extents[axis]);
    if (cells < static_cast<size_t>(field.shape[axis]) || cells > UINT32_MAX) {
      json.reject("does not match the shape of '", field.name, "'");
    }
  }
  placement.span = span_of(placement, field);
  // A field without elements may start where its tree would have gone on.
  if (placement.span == 0) placement.offset = std::min(placement.offset, target.buffers[placement.buffer]);
  if (field.size > Json::max_size ||
      !fits(placement.offset, placement.span, target.buffers[placement.buffer])) {
    json.reject("puts '", field.name, "' outside its buffer");
  }
  return placement;
}

}  // namespace

std::string_view file_named(const Json& json, const Bundle& bundle) {
  const auto& files = bundle.as_loaded().files;
  const auto file = files.find(json.text());
  if (file == files.end()) json.reject("is not one of the bundle's files");
  return file->second;
}

void read_storage(const Json& json, const Bundle& bundle, Target& target) {
  for (const Json& size : json["buffers"].list()) {
    target.buffers.push_back(read_size(size, target.sizes));
    target.memory = saturating_add(target.memory, target.buffers.back());
  }
  if (target.buffers.empty()) json["buffers"].reject("is empty");
  for (const Json& item : json["initial"].list()) {
    const std::string_view bytes = file_named(item["file"], bundle);
    target.initial.push_back({read_address(item, bytes.size(), target), bytes});
  }
  target.control = read_control(json["control"], bundle, target);
  for (const Json& item : json["fields"].list(bundle.field_count)) {
    target.placements.push_back(
        read_placement(item, as_stored(bundle.field(target.placements.size())), target));
    target.placements.back().code = bundle.field(target.placements.size() - 1).code;
  }
  for (const Json& item : json["nodes"].list(bundle.node_count))
    target.nodes.push_back(read_tables(item, internal(bundle.nodes[target.nodes.size()]), target));
}

}  // namespace tic::rt
