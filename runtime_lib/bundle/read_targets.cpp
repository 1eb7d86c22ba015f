// The manifest's section for each target.
#include <algorithm>

#include "bundle/manifest.h"
#include "bytes.h"

namespace tic::rt {
namespace {

constexpr size_t max_levels = 64;
constexpr size_t max_planar_scalars = size_t{1} << 20;

Control read_control(const Json& json, const Bundle& bundle, size_t buffer_size) {
  auto region = [&](const char* key, size_t size) {
    const size_t offset = json[key].size();
    if (!fits(offset, size, buffer_size)) json[key].reject("lies outside buffer 0");
    return offset;
  };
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
  if (control.log_words > 0) control.log = region("log", (1 + control.log_words) * word_size);
  return control;
}

// The address formula, at the largest digits.
size_t span_of(const Placement& placement, const TicField& field) {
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
TicField as_stored(const TicField& field) {
  if (!is_sparse(field)) return field;
  const size_t payloads = internal(field.node).payloads;
  return {field.name,
          field.index,
          field.type,
          1,
          {static_cast<int64_t>(payloads)},
          {},
          payloads * field.type->size};
}

Placement read_placement(const Json& json, const TicField& field, const Target& target) {
  Placement placement;
  placement.buffer = json["buffer"].index(target.buffers.size());
  placement.offset = json["offset"].size();
  placement.planes = json["planes"].size();
  if (placement.planes > 0 && field.type->scalar_count > max_planar_scalars)
    json.reject("has too many planes");
  for (const Json& item : json["levels"].list()) {
    Level& level = placement.levels.emplace_back();
    const std::vector<Json> extents = item["extents"].list(field.rank);
    const std::vector<Json> strides = item["strides"].list(field.rank);
    for (size_t axis = 0; axis < field.rank; ++axis) {
      level.extents[axis] = extents[axis].integer(1, INT32_MAX);
      level.strides[axis] = strides[axis].size();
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
  if (field.size > Json::max_size ||
      !fits(placement.offset, placement.span, target.buffers[placement.buffer])) {
    json.reject("puts '", field.name, "' outside its buffer");
  }
  return placement;
}

std::string_view file_named(const Json& json, const Bundle& bundle) {
  const auto file = bundle.files.find(json.text());
  if (file == bundle.files.end()) json.reject("is not one of the bundle's files");
  return file->second;
}

void read_storage(const Json& json, const Bundle& bundle, Target& target) {
  for (const Json& size : json["buffers"].list()) {
    target.buffers.push_back(size.size());
    target.memory = saturating_add(target.memory, target.buffers.back());
  }
  if (target.buffers.empty()) json["buffers"].reject("is empty");
  for (const Json& item : json["initial"].list()) {
    const InitialData& data =
        target.initial.emplace_back(InitialData{item["offset"].size(), file_named(item["file"], bundle)});
    if (saturating_add(data.offset, data.bytes.size()) > target.buffers[0])
      item.reject("does not fit in buffer 0");
  }
  target.control = read_control(json["control"], bundle, target.buffers[0]);
  for (const Json& item : json["fields"].list(bundle.field_count)) {
    target.placements.push_back(
        read_placement(item, as_stored(*bundle.fields[target.placements.size()]), target));
  }
  for (const Json& item : json["nodes"].list(bundle.node_count))
    target.nodes.push_back(read_tables(item, internal(bundle.nodes[target.nodes.size()]), target));
}

Site read_site(const Json& json) {
  return {json["file"].text(), static_cast<uint32_t>(json["line"].size(UINT32_MAX))};
}

void read_cpu_target(const Json& json, Bundle& bundle, Target& target) {
  target.platform = bundle.arena.keep(json["platform"].text());
  if (bundle.functions.empty()) target.library = file_named(json["library"], bundle);
  auto& variants = bundle.arena.make<std::vector<const char*>>();
  for (const Json& item : json["variants"].list()) variants.push_back(bundle.arena.keep(item["name"].text()));
  target.variants = variants.data();
  target.variant_count = variants.size();
}

void read_cpu_kernel(const Json& json, const Kernel&, const Target& target, KernelCode& code, Arena&) {
  for (size_t i = 0; i < target.variant_count; ++i) {
    code.symbols[target.variants[i]] = json["symbols"][target.variants[i]].text();
  }
  for (const Json& loop : json["loops"].list()) code.sites.push_back(read_site(loop));
}

Task read_task(const Json& json, const Bundle& bundle, const Target& target) {
  Task task{read_site(json), file_named(json["code"], bundle)};
  task.entry = json.has("entry") ? json["entry"].text() : "main";
  task.label = concat(json["kernel"].text(), " (", task.site.file, ":", task.site.line, ")");
  task.site.parallel = json["parallel"].boolean();
  task.group_size = json["group_size"].integer(1, INT32_MAX);
  task.push_size = json["push_size"].size(max_push_size);
  if (task.push_size % word_size != 0) json["push_size"].reject("must be a multiple of ", word_size);
  for (const Json& binding : json["bindings"].list()) {
    // Slots belong to a kernel, so they are checked where a plan dispatches the task.
    task.bindings.push_back(binding.has("array")
                                ? Binding{true, binding["array"].size()}
                                : Binding{false, binding["buffer"].index(target.buffers.size())});
    task.bindings.back().writable = !binding.has("writable") || binding["writable"].boolean();
  }
  return task;
}

void read_gpu_target(const Json& json, Bundle& bundle, Target& target) {
  auto& capabilities = bundle.arena.make<std::vector<const char*>>();
  for (const Json& item : json["capabilities"].list()) capabilities.push_back(bundle.arena.keep(item.text()));
  target.capabilities = capabilities.data();
  target.capability_count = capabilities.size();
  for (const Json& item : json["tasks"].list()) target.tasks.push_back(read_task(item, bundle, target));
}

void read_cuda_target(const Json& json, Bundle& bundle, Target& target) {
  read_gpu_target(json, bundle, target);
  for (const Json& item : json["cubins"].list()) {
    target.cubins.push_back(
        {static_cast<uint32_t>(item["architecture"].size(UINT32_MAX)), file_named(item["file"], bundle)});
  }
}

void read_gpu_kernel(const Json& json, const Kernel& kernel, const Target& target, KernelCode& code,
                     Arena& arena) {
  read_plan(json, {kernel.argument_size, kernel.arrays.size()}, target, code);
  if (!json.has("packed")) return;
  auto& packed = arena.make<KernelCode>();
  read_plan(json["packed"], {kernel.packed_argument_size(), 1}, target, packed);
  code.packed = &packed;
}

struct TargetReader {
  const char* name;
  void (*read_target)(const Json&, Bundle&, Target&);
  void (*read_kernel)(const Json&, const Kernel&, const Target&, KernelCode&, Arena&);
};

// Sections for other targets, which a later compiler may write, are left unread.
constexpr TargetReader target_readers[] = {
    {"cpu", read_cpu_target, read_cpu_kernel},    {"vulkan", read_gpu_target, read_gpu_kernel},
    {"opengl", read_gpu_target, read_gpu_kernel}, {"cuda", read_cuda_target, read_gpu_kernel},
    {"gles", read_gpu_target, read_gpu_kernel},   {"hlsl", read_gpu_target, read_gpu_kernel},
    {"msl", read_gpu_target, read_gpu_kernel}};

const Target& read_target(const Json& json, const TargetReader& reader, Bundle& bundle) {
  auto& target = bundle.arena.make<Target>();
  target.name = reader.name;
  read_storage(json, bundle, target);
  reader.read_target(json, bundle, target);
  auto& kernels = bundle.arena.make<std::vector<const TicKernelCode*>>();
  for (const Json& item : json["kernels"].list(bundle.kernel_count)) {
    auto& code = bundle.arena.make<KernelCode>();
    reader.read_kernel(item, bundle.kernel(kernels.size()), target, code, bundle.arena);
    code.task_count = code.sites.size();
    kernels.push_back(&code);
  }
  target.kernels = kernels.data();
  return target;
}

}  // namespace

void read_targets(const Json& targets, Bundle& bundle) {
  auto& list = bundle.arena.make<std::vector<const TicTarget*>>();
  for (const TargetReader& reader : target_readers) {
    if (targets.has(reader.name)) list.push_back(&read_target(targets[reader.name], reader, bundle));
  }
  bundle.targets = list.data();
  bundle.target_count = list.size();
}

}  // namespace tic::rt
