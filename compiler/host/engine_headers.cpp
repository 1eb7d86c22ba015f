#include "compiler/host/engine_headers.h"

#include <sstream>

#include "compiler/engine_layout.h"
#include "compiler/host/names.h"

namespace tic::compiler {

std::string EngineHeaders::alias_or(const DataType& type, const std::string& name, const std::string& copy) {
  auto found = module.engine_types.find(type.declared_name);
  if (found == module.engine_types.end()) return copy;
  const EngineType& own = found->second;
  auto header = std::ranges::find(headers, own.header, &EngineType::header);
  if (header == headers.end()) header = headers.insert(header, &own);
  std::ostringstream text;
  text << "#ifdef " << macro_of(header - headers.begin()) << "\nusing " << name << " = " << own.spelling
       << ";\n"
       << "TIC_ASSERT_LAYOUT(" << string_literal(type.declared_name) << ",\n    "
       << layout_condition(name, type.size);
  for (const EngineType::Member& member : own.members) text << " &&\n    " << layout_condition(name, member);
  text << ")\n#else\n" << copy << "#endif\n";
  return text.str();
}

std::string EngineHeaders::includes() const {
  std::ostringstream text;
  for (size_t k = 0; k < headers.size(); ++k) {
    std::vector<std::string> spellings{headers[k]->header};
    // By default a bundle's folder lies beside its source.
    if (spellings[0].starts_with('"')) spellings.push_back("\"../" + spellings[0].substr(1));
    const char* directive = "#if";
    for (const std::string& spelling : spellings) {
      text << std::exchange(directive, "#elif") << " __has_include(" << spelling << ')';
      for (const std::string& condition : headers[k]->conditions) text << " && " << condition;
      text << "\n#include " << spelling << "\n#define " << macro_of(k) << '\n';
    }
    text << "#endif\n\n";
  }
  return text.str();
}

}  // namespace tic::compiler
