// Format 1 kept control words, indirect counts and tables in buffer 0, had one list of capabilities for all
// of a target's kernels, and named only the fields and arrays among what a task touches.
#include "bundle/manifest.h"

namespace tic::rt {
namespace {

using Kind = Json::Kind;

void add_if_missing(Json& object, const char* key, Kind kind, uint64_t bits = 0, const char* text = "") {
  if (!object.has(key)) object.add(key, kind, bits, text);
}

void make_address(Json& object, const char* key) {
  if (!object.has(key)) return;
  const size_t offset = object[key].size();
  Json& address = object.add(key, Kind::object);
  address.add("buffer", Kind::natural, 0);
  address.add("offset", Kind::natural, offset);
}

void upgrade_steps(const Json& steps) {
  for (Json& step : steps.list()) {
    if (step["op"].is("upload") || step["op"].is("read_back"))
      add_if_missing(step, "buffer", Kind::natural, 0);
    make_address(step, "indirect");
    for (const char* nested : {"then", "else", "body"})
      if (step.has(nested)) upgrade_steps(step[nested]);
  }
}

// Whatever else a task touches in a buffer counts as one resource.
void upgrade_task(Json& task) {
  add_if_missing(task, "entry", Kind::string, 0, "main");
  for (Json& binding : task["bindings"].list()) {
    add_if_missing(binding, "kind", Kind::string, 0, "buffer");
    add_if_missing(binding, "writable", Kind::boolean, 1);
    if (binding.has("array")) continue;
    task[binding["writable"].boolean() ? "writes" : "reads"].add(
        "", Kind::string, 0, concat("(buffer ", binding["buffer"].size(), ")"));
  }
}

void upgrade_section(const Json& section) {
  for (const char* word : {"seed", "random_counter", "test_end", "fault", "result", "log"})
    make_address(section["control"], word);
  for (Json& data : section["initial"].list()) add_if_missing(data, "buffer", Kind::natural, 0);
  if (!section.has("tasks")) return;
  for (Json& task : section["tasks"].list()) upgrade_task(task);
  for (Json& kernel : section["kernels"].list()) {
    Json& capabilities = kernel.add("capabilities", Kind::list);
    for (const Json& name : section["capabilities"].list())
      capabilities.add("", Kind::string, 0, name.text());
    upgrade_steps(kernel["plan"]);
    if (kernel.has("packed")) upgrade_steps(kernel["packed"]["plan"]);
  }
}

}  // namespace

void upgrade_format_1(const Json& manifest, Bundle& bundle) {
  bundle.lists_enumerators = manifest.has("lists_enumerators") && manifest["lists_enumerators"].boolean();
  add_if_missing(manifest["options"], "debug", Kind::boolean, 0);
  for (const Json& section : manifest["targets"].members()) upgrade_section(section);
}

}  // namespace tic::rt
