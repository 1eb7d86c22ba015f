#include "cli/data/bundle.h"

#include "cli/data/linked_c.h"

namespace tic::cli {
namespace {

std::string declaration(const TicParameter* parameter) {
  if (parameter->kind == TIC_PARAMETER_VALUE) return concat(parameter->type->name, " ", parameter->name);
  if (parameter->format != TIC_FORMAT_NONE)
    return concat("Texture<Format::", tic_format_name(parameter->format), ", ", parameter->rank, "> ",
                  parameter->name);
  return concat("Array<", parameter->writable ? "" : "const ", parameter->type->name,
                parameter->rank == 1 ? "" : concat(", ", parameter->rank), "> ", parameter->name);
}

}  // namespace

runtime::Bundle load_bundle(const std::filesystem::path& folder, bool runs_c) {
  if (std::filesystem::is_regular_file(folder))
    fail("'", folder.string(),
         "' is a file, but a bundle is a folder; 'tic build' makes one from a source file");
  runtime::Bundle bundle = value_of(runtime::Bundle::load(folder.string()));
  return runs_c && find_target(bundle, "c") != nullptr ? load_with_c(folder) : std::move(bundle);
}

const TicTarget* find_target(const runtime::Bundle& bundle, const std::string& name) {
  for (const TicTarget* target : bundle.targets())
    if (target->name == (name.starts_with("d3d") ? "hlsl" : name)) return target;
  return nullptr;
}

Shape shape_of(const TicField& field) { return {field.shape, field.shape + field.rank}; }

std::string signature(const TicKernel& kernel) {
  return concat(kernel.result == nullptr ? "void" : kernel.result->name, " ", kernel.name, "(",
                join(runtime::parameters(kernel), declaration), ")");
}

}  // namespace tic::cli
