// The manifest's section for each target: its tasks and its kernels' code.
#include <algorithm>

#include "bundle/capabilities.h"
#include "bundle/manifest.h"
#include "bytes.h"

namespace tic::rt {
namespace {

// It lasts as long as the bundle.
std::span<const char* const> read_names(const Json& owner, const char* key, Arena& arena) {
  Pointers names = arena.make_pointers<char>(owner.optional_list(key).size());
  for (const Json& item : owner.optional_list(key)) names.push_back(arena.keep(item.text()));
  return {names.data(), names.size()};
}

// Code that needs an unknown capability never runs, and its plans may have unknown steps.
bool is_understood(const KernelCode& code) {
  return std::ranges::all_of(std::span(code.capabilities, code.capability_count), is_known_capability);
}

Site read_site(const Json& json) {
  return {json["file"].text(), static_cast<uint32_t>(json["line"].size(UINT32_MAX))};
}

void read_cpu_target(const Json& json, Bundle& bundle, Target& target) {
  target.platform = bundle.arena.keep(json["platform"].text());
  const Bundle& loaded = bundle.as_loaded();
  if (loaded.functions.empty() || loaded.files.contains(json["library"].text()))
    target.library = file_named(json["library"], bundle);
  Pointers variants = bundle.arena.make_pointers<char>(json["variants"].list().size());
  for (const Json& item : json["variants"].list()) variants.push_back(bundle.arena.keep(item["name"].text()));
  target.variants = variants.data();
  target.variant_count = variants.size();
}

void read_c_target(const Json&, Bundle&, Target& target) {
  static constexpr const char* variants[] = {"c"};
  target.platform = "any";
  target.variants = variants;
  target.variant_count = std::size(variants);
}

void read_cpu_kernel(const Json& json, const Kernel&, Target& target, KernelCode& code, Arena&) {
  for (size_t i = 0; i < target.variant_count; ++i) {
    code.symbols[target.variants[i]] = json["symbols"][target.variants[i]].text();
  }
  for (const Json& loop : json["loops"].list()) code.sites.push_back(read_site(loop));
}

std::vector<uint32_t> read_resources(const Json& json, Target& target) {
  std::vector<uint32_t> resources;
  for (const Json& name : json.list()) {
    resources.push_back(std::ranges::find(target.resources, name.text()) - target.resources.begin());
    if (resources.back() == target.resources.size()) target.resources.push_back(name.text());
  }
  return resources;
}

ImageBinding read_image(const Json& json, const Bundle& bundle, const Task& task) {
  constexpr char uses[][15] = {"linear_clamp",   "nearest_clamp", "linear_repeat",
                               "nearest_repeat", "fetch",         "storage"};
  size_t use = 0;
  while (!json["use"].is(uses[use]))
    if (++use == std::size(uses)) json["use"].reject("is not a use of an image");
  ImageBinding image{static_cast<ImageBinding::Use>(use), json.has("array"), json.has("levels"),
                     json.has("layers"), json.has("pushed_level")};
  image.index = image.is_array ? json["array"].size(UINT32_MAX) : json["field"].index(bundle.field_count);
  image.only_stores = json.has("only_stores");
  if (json.has("level")) image.level = json["level"].size(UINT32_MAX);
  if (image.is_level_pushed) image.level = json["pushed_level"].index(task.push_size) / word_size * word_size;
  return image;
}

void read_binding(const Json& json, Bundle& bundle, const Target& target, Task& task) {
  Slot slot{0, static_cast<uint32_t>(task.bindings.size())};
  if (target.has_binding_sets) {
    slot = {static_cast<uint32_t>(json["set"].size(UINT32_MAX)),
            static_cast<uint32_t>(json["slot"].size(UINT32_MAX))};
    if (json["kind"].is("arguments")) {
      task.uniform_arguments = slot;
      return;
    }
  }
  if (!json["kind"].is("buffer")) {
    task.unknown_binding = bundle.arena.keep(json["kind"].text());
    return;
  }
  // Slots belong to a kernel, so they are checked where a plan dispatches the task.
  const bool is_array = json.has("array");
  task.bindings.push_back({is_array,
                           is_array ? json["array"].size() : json["buffer"].index(target.buffers.size()),
                           json["writable"].boolean(), slot});
}

std::span<const Variant> read_variants(const Json& json, Bundle& bundle) {
  auto& variants = bundle.arena.make<std::vector<Variant>>();
  for (const Json& item : json["variants"].list()) {
    variants.push_back({file_named(item["code"], bundle), bundle.arena.keep(item["entry"].text()),
                        read_names(item, "capabilities", bundle.arena),
                        read_names(item, "unless", bundle.arena)});
  }
  return variants;
}

void read_task(const Json& json, Bundle& bundle, Target& target, Task& task) {
  task.site = read_site(json);
  task.code = file_named(json["code"], bundle);
  if (json.has("bytecode")) task.bytecode = file_named(json["bytecode"], bundle);
  task.entry = json["entry"].text();
  task.label = concat(json["kernel"].text(), " (", task.site.file, ":", task.site.line, ")");
  task.site.parallel = json["parallel"].boolean();
  task.group_size = json["group_size"].integer(1, INT32_MAX);
  task.push_size = json["push_size"].size(max_push_size);
  if (task.push_size % word_size != 0) json["push_size"].reject("must be a multiple of ", word_size);
  auto& images = bundle.arena.make<std::vector<ImageBinding>>();
  for (const Json& binding : json["bindings"].list()) {
    if (binding["kind"].is("image"))
      images.push_back(read_image(binding, bundle, task));
    else
      read_binding(binding, bundle, target, task);
  }
  task.images = images;
  task.reads = read_resources(json["reads"], target);
  task.writes = read_resources(json["writes"], target);
  if (json.has("variants")) task.variants = read_variants(json, bundle);
}

void read_gpu_target(const Json& json, Bundle& bundle, Target& target) {
  const Json::Items items = json["tasks"].list();
  target.tasks = std::vector<Task>(items.size());
  for (size_t i = 0; i < items.size(); ++i) read_task(items[i], bundle, target, target.tasks[i]);
}

void read_cuda_target(const Json& json, Bundle& bundle, Target& target) {
  read_gpu_target(json, bundle, target);
  for (const Json& item : json["cubins"].list()) {
    target.cubins.push_back(
        {static_cast<uint32_t>(item["architecture"].size(UINT32_MAX)), file_named(item["file"], bundle)});
  }
}

void read_gpu_kernel(const Json& json, const Kernel& kernel, Target& target, KernelCode& code, Arena& arena) {
  if (!is_understood(code)) return;
  read_plan(json, kernel.arrays.size(), target, code);
  if (json.has("with_images")) {
    auto& form = arena.make<KernelCode>();
    const std::span needs = read_names(json["with_images"], "capabilities", arena);
    form.capabilities = needs.data();
    form.capability_count = needs.size();
    form.argument_size = code.argument_size;
    if (is_understood(form)) {
      read_plan(json["with_images"], kernel.arrays.size(), target, form);
      code.with_images = &form;
    }
  }
  if (!json.has("packed")) return;
  auto& packed = arena.make<KernelCode>();
  packed.argument_size = round_up(code.argument_size, word_size) + kernel.arrays.size() * word_size;
  read_plan(json["packed"], 1, target, packed);
  code.packed = &packed;
}

struct TargetReader {
  const char* name;
  void (*read_target)(const Json&, Bundle&, Target&);
  void (*read_kernel)(const Json&, const Kernel&, Target&, KernelCode&, Arena&);
};

// Sections for other targets, which a later compiler may write, are left unread.
constexpr TargetReader target_readers[] = {
    {"cpu", read_cpu_target, read_cpu_kernel},    {"vulkan", read_gpu_target, read_gpu_kernel},
    {"opengl", read_gpu_target, read_gpu_kernel}, {"cuda", read_cuda_target, read_gpu_kernel},
    {"gles", read_gpu_target, read_gpu_kernel},   {"hlsl", read_gpu_target, read_gpu_kernel},
    {"msl", read_gpu_target, read_gpu_kernel},    {"c", read_c_target, read_cpu_kernel}};

void read_kernels(const Json& json, const TargetReader& reader, Bundle& bundle, Target& target) {
  Pointers kernels = bundle.arena.make_pointers<TicKernelCode>(bundle.kernel_count);
  auto& all_needs = bundle.arena.make<std::vector<const char*>>();
  for (const Json& item : json.list(bundle.kernel_count)) {
    const Kernel& kernel = bundle.kernel(kernels.size());
    auto& code = bundle.arena.make<KernelCode>();
    const std::span needs = read_names(item, "capabilities", bundle.arena);
    code.capabilities = needs.data();
    code.capability_count = needs.size();
    for (const char* need : needs)
      if (std::ranges::count(all_needs, std::string_view(need)) == 0) all_needs.push_back(need);
    if (is_understood(code)) read_setup(item, kernel, bundle, target, code);
    reader.read_kernel(item, kernel, target, code, bundle.arena);
    code.task_count = code.sites.size();
    kernels.push_back(&code);
  }
  target.kernels = kernels.data();
  target.capabilities = all_needs.data();
  target.capability_count = all_needs.size();
}

const Target& read_target(const Json& json, const TargetReader& reader, Bundle& bundle) {
  require_known_features(json, "binding_sets");
  auto& target = bundle.arena.make<Target>();
  target.has_binding_sets = json.optional_list("features").size() > 0;
  target.name = reader.name;
  target.fields = bundle.fields;
  target.sizes = read_sizes(json, bundle, bundle.loaded ? TIC_UNSUPPORTED : TIC_BAD_BUNDLE);
  read_storage(json, bundle, target);
  reader.read_target(json, bundle, target);
  read_kernels(json["kernels"], reader, bundle, target);
  return target;
}

}  // namespace

void read_targets(const Json& targets, Bundle& bundle, const char* only_target) {
  Pointers list = bundle.arena.make_pointers<TicTarget>(std::size(target_readers));
  for (const TargetReader& reader : target_readers) {
    if (!targets.has(reader.name) || (only_target && std::strcmp(only_target, reader.name) != 0)) continue;
    try {
      list.push_back(&read_target(targets[reader.name], reader, bundle));
    } catch (const Error& error) {
      // The other targets are still of use.
      if (error.status == TIC_BAD_BUNDLE && !bundle.loaded) throw;
      bundle.refused_targets[reader.name] = {
          TIC_UNSUPPORTED, concat("on target '", reader.name, "', ", explain_refusal(error, bundle))};
    }
  }
  bundle.targets = list.data();
  bundle.target_count = list.size();
}

}  // namespace tic::rt
