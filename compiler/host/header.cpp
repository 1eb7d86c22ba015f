#include <sstream>

#include "compiler/bundle/signatures.h"
#include "compiler/host/engine_headers.h"
#include "compiler/host/halves.h"
#include "compiler/host/host.h"
#include "compiler/names.h"

namespace tic::compiler {

std::string HeaderSubject::symbol_tables(const std::string& storage, const std::string& stem) const {
  std::ostringstream text;
  size_t index = 0;
  auto add = [&](const std::string& name, const std::string& signature) {
    text << "    {" << string_literal(name) << ", 0x" << signature << "u, " << index++ << "},\n";
  };
  text << storage << " TicSymbol " << stem << "kernels[] = {\n";
  for (const Kernel& kernel : kernels()) add(name_of(kernel), kernel_signature(module, kernel));
  text << "};\n";
  index = 0;
  if (!module.field_types.empty()) {
    text << storage << " TicSymbol " << stem << "fields[] = {\n";
    for (const auto& [id, type] : module.field_types)
      add(module.fields[id].name, placed_field_signature(module, id));
    text << "};\n";
  }
  text << storage << " TicInterface " << stem << "interface = {" << stem << "kernels, " << kernels().size()
       << ", " << (index == 0 ? "NULL" : stem + "fields") << ", " << index << "};\n";
  return text.str();
}

std::vector<std::pair<std::string, const Written*>> members_of(const Written& written) {
  Scope names;
  std::vector<std::pair<std::string, const Written*>> members;
  members.reserve(written.parts.size());
  for (const Written& part : written.parts) members.emplace_back(names.claim(part.name), &part);
  return members;
}

void for_each_parameter(const Kernel& kernel, const Written& written, const std::string& expression,
                        const std::function<void(const Parameter&, const std::string&)>& visit) {
  if (written.parameter) return visit(kernel.parameters[*written.parameter], expression);
  size_t position = 0;
  for (const auto& [name, part] : members_of(written)) {
    std::string step = written.struct_name.empty() ? "[" + std::to_string(position++) + "]" : "." + name;
    for_each_parameter(kernel, *part, expression + step, visit);
  }
}

void write_header_locations(const Options& options, const ir::Module& module,
                            const std::filesystem::path& folder) {
  std::string prefix = bundle_identifier(options.bundle_name());
  write_if_changed(folder / ".." / locations_name(prefix), EngineHeaders(module, prefix).locations());
}

std::string generate_header(const Options& options, const ir::Module& module) {
  HeaderSubject subject{module, bundle_identifier(options.bundle_name()), options.bundle_name() + ".h",
                        options.embed};
  std::string guard = "TIC_GENERATED_" + subject.prefix + "_H";
  return "// Written by tic: the kernels and fields of " + subject.prefix + ", for C++17 and C99.\n#ifndef " +
         guard + "\n#define " + guard + "\n// NOLINTBEGIN\n#ifdef __cplusplus\n\n" + cpp_half(subject) +
         "\n#else\n\n" + c_half(subject) + "\n#endif\n// NOLINTEND\n#endif\n";
}

}  // namespace tic::compiler
