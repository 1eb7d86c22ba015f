#include "cli/commands/inspect.h"

#include <algorithm>
#include <iostream>
#include <span>

#include "cli/commands/settings.h"
#include "cli/commands/table.h"
#include "cli/commands/trees.h"
#include "cli/data/bundle.h"
#include "cli/data/texture.h"
#include "cli/error.h"
#include "runtime_lib/bundle/bundle.h"

namespace tic::cli {
namespace {

void print_section(const std::string& title, const Table& table, std::string_view alignment) {
  if (table.empty()) return;
  std::cout << '\n' << title << '\n';
  print_table(std::cout, table, alignment);
}

void print_kernels(const runtime::Bundle& bundle) {
  Table table;
  for (const TicKernel* kernel : bundle.kernels())
    table.push_back({signature(*kernel), format_source(kernel->file, kernel->line)});
  print_section("kernels", table, "ll");
}

void print_settings(const runtime::Bundle& bundle, const runtime::Bundle& loaded) {
  Table table;
  for (const TicSetting* setting : bundle.settings()) {
    const std::string value = format_setting(setting->value),
                      usual = format_setting(loaded.settings()[setting->index]->value);
    table.push_back({setting->name, setting->type->name,
                     value == usual ? value : concat(value, " (default ", usual, ")"),
                     concat(setting->file, ":", setting->line)});
  }
  print_section("settings", table, "llll");
}

void print_fields(const runtime::Bundle& bundle) {
  Table table;
  for (const TicField* field : bundle.fields()) {
    if (field->format != TIC_FORMAT_NONE) continue;
    const std::span origin(field->origin, field->rank);
    const bool is_moved = std::ranges::any_of(origin, [](int64_t index) { return index != 0; });
    std::vector<std::string> remarks;
    if (is_moved) remarks.push_back(concat("origin (", join(origin), ")"));
    if (field->follows_settings) remarks.emplace_back("follows settings");
    table.push_back({field->name, field->type->name,
                     field->rank == 0 ? "one value" : format_shape(shape_of(*field)),
                     format_size(field->size), join(remarks)});
  }
  print_section("fields", table, "lllrl");
}

std::string describe_texture(const TicField& field) {
  Shape shape = shape_of(field);
  shape[0] = field.level_extent;
  return concat(format_extents(shape), field.levels > 1 ? concat(", ", field.levels, " levels") : "",
                field.layers > 1 ? concat(", ", field.layers, " layers") : "");
}

void print_textures(const runtime::Bundle& bundle) {
  Table table;
  for (const TicField* field : bundle.fields())
    if (field->format != TIC_FORMAT_NONE)
      table.push_back({field->name, tic_format_name(field->format), describe_texture(*field),
                       format_size(field->size), field->follows_settings ? "follows settings" : ""});
  print_section("textures", table, "lllrl");
}

// Each level is spelled as the layout call that would give it.
std::string format_layout(const rt::Placement& placement, const TicField& field) {
  if (placement.levels.empty()) return "one value";
  if (const rt::Code* code = placement.code)
    return concat(code->spelling(), ", in cells of ", 8 * code->words->size / code->cells_per_word, " bits");
  if (rt::is_sparse(field)) return concat("a pool of ", placement.levels[0].extents[0], " elements");
  std::string text;
  for (const rt::Level& level : placement.levels)
    text += concat(text.empty() ? "" : ".", "dense(", join(std::span(level.extents).first(field.rank)), ")");
  const auto strides = std::span(placement.levels.back().strides).first(field.rank);
  const auto least = std::ranges::min_element(strides);
  if (least != strides.end() && *least < strides.back())
    text += concat(", along axis ", least - strides.begin());
  if (placement.planes != 0) return text + ", one plane for each scalar";
  const uint64_t stride = field.rank == 0 ? field.type->size : *least;
  return stride == field.type->size ? text : concat(text, ", elements ", stride, " B apart");
}

void print_layouts(const runtime::Bundle& bundle, const rt::Target& target) {
  Table table;
  for (const TicField* field : bundle.fields()) {
    const rt::Placement& placement = target.placements[field->index];
    table.push_back({field->name, concat("buffer ", placement.buffer, " + ", placement.offset),
                     format_layout(placement, *field)});
  }
  print_section(concat(target.name, " layouts"), table, "lll");
}

// The compiler's own resources have their names in parentheses, and are left out.
std::string format_accesses(const rt::Task& task, const rt::Target& target) {
  std::string text;
  for (const auto& [access, resources] :
       {std::pair("reads", &task.reads), std::pair("writes", &task.writes)}) {
    std::vector<std::string> names;
    for (const uint32_t resource : *resources)
      if (const std::string& name = target.resources[resource];
          !name.starts_with('(') || !name.ends_with(')'))
        names.push_back(name);
    if (!names.empty()) text += concat(text.empty() ? "" : "; ", access, " ", join(names));
  }
  return text;
}

std::string describe_code(const rt::KernelCode& code) {
  const std::span needs(code.capabilities, code.capability_count);
  return concat(code.reads_back ? "reads back" : "no read-back",
                code.packed != nullptr ? "; packs its arrays where bindings are too few" : "",
                code.setup.reservations.empty() ? "" : "; sizes its scratch memory at each launch",
                needs.empty() ? "" : "; needs " + join(needs));
}

void print_tasks(const runtime::Bundle& bundle, const rt::Target& target) {
  Table table;
  for (const TicKernel* kernel : bundle.kernels()) {
    const rt::KernelCode& code = target.code(kernel->index);
    table.push_back({kernel->name, count_of(code.task_count, "task"), describe_code(code)});
    for (size_t i = 0; i < code.sites.size(); ++i) {
      const rt::Site& site = code.sites[i];
      // The CPU's plan is native code, so its manifest lists only the parallel loops.
      table.push_back({site.parallel ? "  parallel loop" : "  serial code",
                       format_source(site.file, site.line),
                       code.tasks.empty() ? "" : format_accesses(target.tasks[code.tasks[i]], target)});
    }
  }
  print_section(concat(target.name, " tasks"), table, "lll");
}

// The forms that a target's code comes in, if there may be several.
std::string format_forms(const rt::Target& target) {
  const std::span variants(target.variants, target.variant_count);
  if (!variants.empty()) return concat("variants: ", join(variants), " for ", target.platform);
  if (std::string_view(target.name) != "cuda") return "";
  const auto spell = [](const rt::Cubin& cubin) { return concat("sm_", cubin.architecture); };
  return "cubins: " + (target.cubins.empty() ? "none" : join(target.cubins, spell));
}

const rt::Target& internal(const TicTarget* target) { return *static_cast<const rt::Target*>(target); }

void print_targets(const runtime::Bundle& bundle) {
  Table table;
  for (const TicTarget* target : bundle.targets()) {
    const std::span capabilities(target->capabilities, target->capability_count);
    table.push_back({target->name, format_size(target->memory) + " for each instance",
                     "capabilities: " + (capabilities.empty() ? "none" : join(capabilities)),
                     format_forms(internal(target))});
  }
  print_section("targets", table, "lrll");
  table.clear();
  for (const auto& [name, error] : static_cast<const rt::Bundle&>(bundle.info()).refused_targets)
    table.push_back({error.message});
  print_section("targets that cannot run it", table, "l");
}

}  // namespace

// Pools, cubins, layouts and tasks are not in the public reflection, so this reads the loader's own structs.
void inspect(const Command& command) {
  const runtime::Bundle loaded = load_bundle(command.input);
  const runtime::Bundle bundle = with_settings(loaded, command.settings);
  if (command.draws_trees) return draw_trees(bundle);
  const TicBundleInfo& info = bundle.info();
  std::cout << info.name << ": bundle format " << info.format_version << ", built by " << info.compiler
            << (info.debug ? " --debug" : "") << (info.unchecked ? " --unchecked" : "")
            << (info.fast_math ? " --fast-math" : "") << (info.optimize ? "" : " -O0") << '\n';
  print_kernels(bundle);
  print_settings(bundle, loaded);
  print_fields(bundle);
  print_textures(bundle);
  print_section("layout trees", list_trees(bundle), "llr");
  print_targets(bundle);
  for (const TicTarget* target : bundle.targets()) {
    print_layouts(bundle, internal(target));
    print_tasks(bundle, internal(target));
  }
}

}  // namespace tic::cli
