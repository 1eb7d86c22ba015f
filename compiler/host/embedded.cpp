#include <sstream>

#include "compiler/host/host.h"
#include "compiler/names.h"

namespace tic::compiler {

std::string generate_function_list(const Options& options, const std::vector<std::string>& symbols,
                                   const std::string& mark) {
  std::string name = bundle_identifier(options.bundle_name()) + "_c_function";
  std::ostringstream out;
  out << "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
      << "struct TicFunction {\n  const char* symbol;\n  void (*address)(const void* launch);\n};\n"
      << "static void " << name << "_mark(const void* launch) { (void)launch; }\n"
      << "extern const struct TicFunction " << name << "s[];\nconst struct TicFunction " << name
      << "s[] = {\n";
  for (const std::string& symbol : symbols) out << "    {\"" << symbol << "\", " << symbol << "},\n";
  out << "    {\"" << mark << "\", " << name << "_mark}};\nextern const size_t " << name
      << "_count;\nconst size_t " << name << "_count = " << symbols.size() + 1
      << ";\n#ifdef __cplusplus\n}\n#endif\n";
  return out.str();
}

std::string generate_embedded(const Options& options, const Files& files,
                              const std::vector<std::string>& symbols) {
  constexpr size_t bytes_per_line = 32;
  std::string name = bundle_identifier(options.bundle_name()) + "_embedded";
  std::ostringstream out, table;
  out << "// Written by tic. Compile it as C or C++, and link it with the bundle's CPU objects or its C, "
         "if it has any.\n"
      << "// NOLINTBEGIN\n#include <tic/runtime.h>\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
  size_t number = 0;
  // The arrays' names have the bundle's, for unity builds. Numbers, because some compilers limit a string's
  // length.
  for (const auto& [file, content] : files) {
    out << "static const unsigned char " << name << number << "[] = {";
    for (size_t k = 0; k < content.size(); ++k)
      out << (k % bytes_per_line == 0 ? "\n" : "")
          << static_cast<unsigned>(static_cast<unsigned char>(content[k])) << ',';
    out << "0};\n";
    table << "    {" << string_literal(file) << ", " << name << number++ << ", " << content.size() << "},\n";
  }
  out << "\nstatic const TicFile " << name << "_files[] = {\n" << table.str() << "};\n\n";
  for (const std::string& symbol : symbols) out << "void " << symbol << "(const void*);\n";
  if (!symbols.empty()) {
    out << "static const TicFunction " << name << "_functions[] = {\n";
    for (const std::string& symbol : symbols) out << "    {\"" << symbol << "\", " << symbol << "},\n";
    out << "};\n\n";
  }
  out << "extern const TicEmbeddedBundle " << name << ";\nconst TicEmbeddedBundle " << name << " = {" << name
      << "_files, " << files.size() << ", " << (symbols.empty() ? "NULL" : name + "_functions") << ", "
      << symbols.size() << "};\n\n#ifdef __cplusplus\n}\n#endif\n// NOLINTEND\n";
  return out.str();
}

}  // namespace tic::compiler
