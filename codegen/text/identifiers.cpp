#include "codegen/text/identifiers.h"

#include <algorithm>
#include <filesystem>

#include "ir/text/text.h"

namespace tic::codegen::text {
namespace {

constexpr size_t max_length = 40;

bool is_plain(unsigned char c) { return c < 128 && std::isalnum(c) != 0; }

// A task has its kernel's name.
const ir::Kernel* kernel_behind(const ir::Function& function) {
  auto found = std::ranges::find_if(function.module.kernels, [&](const ir::Kernel& each) {
    return function.module.functions[each.function]->name == function.name;
  });
  return found != function.module.kernels.end() ? &*found : nullptr;
}

}  // namespace

std::string Identifiers::make(std::string_view name) {
  std::string stem;
  for (unsigned char c : name.substr(0, max_length)) {
    if (is_plain(c) && (!stem.empty() || std::isalpha(c) != 0))
      stem += static_cast<char>(std::tolower(c));
    else if (!stem.empty() && stem.back() != '_')
      stem += '_';
  }
  stem += stem.empty() ? "t" : stem.back() != '_' ? "_" : "";
  return stem + std::to_string(counts[stem]++);
}

std::string place_name(const ir::Module& module, ir::Location location) {
  if (!location) return "the library";
  std::string file = std::filesystem::path(module.files[location.file]).filename();
  std::ranges::replace_if(file, [](unsigned char c) { return !is_plain(c) && c != '.' && c != '-'; }, '_');
  return file + ":" + std::to_string(location.line);
}

std::string storage_name(const ir::Function& function, const ir::Instruction& storage) {
  if (storage.op == ir::Op::array) {
    const ir::Kernel* kernel = kernel_behind(function);
    return kernel != nullptr ? kernel->array(storage.id()).name : "array";
  }
  const ir::Field& field = function.module.fields[storage.id()];
  return field.name.empty() ? std::string(ir::field_role_names[static_cast<int>(field.role)]) : field.name;
}

std::string parameter_name(const ir::Function& function, int64_t offset) {
  const ir::Kernel* kernel = kernel_behind(function);
  if (kernel == nullptr) return "";
  for (const ir::Parameter& each : kernel->parameters) {
    int64_t size = each.rank == 0 ? each.type.size : int64_t{ir::i32.bytes()} * each.rank;
    if (offset >= each.offset && offset < each.offset + size)
      return each.name + (each.rank == 0 ? "" : "_extent");
  }
  return "";
}

}  // namespace tic::codegen::text
