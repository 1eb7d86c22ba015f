#include "cli/inspect.h"

#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <span>

#include "cli/bundle.h"
#include "cli/data/texture.h"
#include "cli/error.h"
#include "cli/files.h"
#include "cli/table.h"
#include "cli/trees.h"
#include "runtime_lib/bundle/files.h"

namespace tic::cli {
namespace {

using Json = nlohmann::json;

std::string format_place(const Json& item) {
  return concat(item.at("file").get<std::string>(), ":", item.at("line"));
}

void print_section(const std::string& title, const Table& table, std::string_view alignment) {
  if (table.empty()) return;
  std::cout << '\n' << title << '\n';
  print_table(std::cout, table, alignment);
}

void print_kernels(const runtime::Bundle& bundle) {
  Table table;
  for (const TicKernel* kernel : bundle.kernels())
    table.push_back({signature(*kernel), concat(kernel->file, ":", kernel->line)});
  print_section("kernels", table, "ll");
}

void print_fields(const runtime::Bundle& bundle) {
  Table table;
  for (const TicField* field : bundle.fields()) {
    if (field->format != TIC_FORMAT_NONE) continue;
    const std::span origin(field->origin, field->rank);
    const bool is_moved = std::ranges::any_of(origin, [](int64_t index) { return index != 0; });
    table.push_back({field->name, field->type->name,
                     field->rank == 0 ? "one value" : format_shape(shape_of(*field)),
                     format_size(field->size), is_moved ? concat("origin (", join(origin), ")") : ""});
  }
  print_section("fields", table, "lllrl");
}

void print_textures(const runtime::Bundle& bundle) {
  Table table;
  for (const TicField* field : bundle.fields())
    if (field->format != TIC_FORMAT_NONE)
      table.push_back({field->name, tic_format_name(field->format), format_extents(shape_of(*field)),
                       format_size(field->size)});
  print_section("textures", table, "lllr");
}

// Each level is spelled as the layout call that would give it.
std::string format_layout(const Json& placement, const TicField& field) {
  const Json& levels = placement.at("levels");
  if (levels.empty()) return "one value";
  if (field.node != nullptr && field.node->is_sparse)
    return concat("a pool of ", levels[0].at("extents")[0], " elements");
  std::string text;
  for (const Json& level : levels)
    text += concat(text.empty() ? "" : ".", "dense(", join(level.at("extents")), ")");
  if (placement.at("planes") != 0) return text + ", one plane for each scalar";
  const uint64_t stride = levels.back().at("strides").back();
  return stride == field.type->size ? text : concat(text, ", elements ", stride, " B apart");
}

void print_layouts(const runtime::Bundle& bundle, const TicTarget& target, const Json& section) {
  Table table;
  for (const TicField* field : bundle.fields()) {
    const Json& placement = section.at("fields").at(field->index);
    table.push_back({field->name, concat("buffer ", placement.at("buffer"), " + ", placement.at("offset")),
                     format_layout(placement, *field)});
  }
  print_section(concat(target.name, " layouts"), table, "lll");
}

// Which tasks a plan dispatches, at any depth.
void find_tasks(const Json& plan, std::vector<size_t>& tasks) {
  for (const Json& step : plan) {
    if (step.contains("task") && std::ranges::count(tasks, step.at("task").get<size_t>()) == 0)
      tasks.push_back(step.at("task"));
    for (const char* nested : {"then", "else", "body"})
      if (step.contains(nested)) find_tasks(step.at(nested), tasks);
  }
}

std::string format_accesses(const Json& task) {
  std::string text;
  for (const char* access : {"reads", "writes"}) {
    const std::vector<std::string> names = task.at(access);
    if (!names.empty()) text += concat(text.empty() ? "" : "; ", access, " ", join(names));
  }
  return text;
}

// The CPU's plan is native code, so its manifest lists only the parallel loops.
void add_task_rows(const Json& code, const Json& section, Table& table) {
  for (const Json& loop : code.value("loops", Json::array()))
    table.push_back({"  parallel loop", format_place(loop)});
  std::vector<size_t> tasks;
  find_tasks(code.value("plan", Json::array()), tasks);
  for (size_t index : tasks) {
    const Json& task = section.at("tasks").at(index);
    table.push_back({task.at("parallel").get<bool>() ? "  parallel loop" : "  serial code",
                     format_place(task), format_accesses(task)});
  }
}

void print_tasks(const runtime::Bundle& bundle, const TicTarget& target, const Json& section) {
  Table table;
  for (const TicKernel* kernel : bundle.kernels()) {
    const TicKernelCode& code = *target.kernels[kernel->index];
    const Json& entry = section.at("kernels").at(kernel->index);
    table.push_back(
        {kernel->name, count_of(code.task_count, "task"),
         concat(code.reads_back ? "reads back" : "no read-back",
                entry.contains("packed") ? "; packs its arrays where bindings are too few" : "")});
    add_task_rows(entry, section, table);
  }
  print_section(concat(target.name, " tasks"), table, "lll");
}

// The forms that a target's code comes in, if there may be several.
std::string format_forms(const TicTarget& target, const Json& section) {
  const std::span variants(target.variants, target.variant_count);
  if (!variants.empty()) return concat("variants: ", join(variants), " for ", target.platform);
  if (!section.contains("cubins")) return "";
  const Json& cubins = section.at("cubins");
  const auto spell = [](const Json& cubin) { return concat("sm_", cubin.at("architecture")); };
  return "cubins: " + (cubins.empty() ? "none" : join(cubins, spell));
}

void print_targets(const runtime::Bundle& bundle, const Json& sections) {
  Table table;
  for (const TicTarget* target : bundle.targets()) {
    const std::span capabilities(target->capabilities, target->capability_count);
    table.push_back({target->name, format_size(target->memory) + " for each instance",
                     "capabilities: " + (capabilities.empty() ? "none" : join(capabilities)),
                     format_forms(*target, sections.at(target->name))});
  }
  print_section("targets", table, "lrll");
}

}  // namespace

void inspect(const std::filesystem::path& folder, bool draws_trees) {
  const runtime::Bundle bundle = load_bundle(folder);
  // Pools, cubins, layouts and tasks are not in the runtime's reflection. Loading has checked the manifest.
  const Json manifest = Json::parse(read_file(rt::bundle_file(folder, "manifest.json")));
  std::vector<uint64_t> slots;
  for (const Json& node : manifest.at("nodes")) slots.push_back(node.value("slots", 0));
  if (draws_trees) return draw_trees(bundle, slots);
  const TicBundleInfo& info = bundle.info();
  std::cout << info.name << ": bundle format " << info.format_version << ", built by " << info.compiler
            << (info.debug ? " --debug" : "") << (info.fast_math ? " --fast-math" : "")
            << (info.optimize ? "" : " -O0") << '\n';
  print_kernels(bundle);
  print_fields(bundle);
  print_textures(bundle);
  print_section("layout trees", list_trees(bundle, slots), "llr");
  print_targets(bundle, manifest.at("targets"));
  for (const TicTarget* target : bundle.targets()) {
    const Json& section = manifest.at("targets").at(target->name);
    print_layouts(bundle, *target, section);
    print_tasks(bundle, *target, section);
  }
}

}  // namespace tic::cli
