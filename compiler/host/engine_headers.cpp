#include "compiler/host/engine_headers.h"

#include <algorithm>
#include <sstream>

#include "compiler/engine_layout.h"

namespace tic::compiler {
namespace {

using Kind = EngineType::Member::Kind;

// The message of an assertion can have no numeric escape.
std::string label_of(const std::string& name) {
  std::string label = "\"";
  for (char c : name) label += std::string(c == '"' || c == '\\' || c == '?' ? "\\" : "") + c;
  return label + '"';
}

}  // namespace

EngineHeaders::EngineHeaders(const ir::Module& module, std::string prefix)
    : module(module), prefix(std::move(prefix)) {
  for (const auto& [name, type] : module.engine_types) headers.emplace(type.header.spelling, &type.header);
}

std::string EngineHeaders::macro_of(const EngineHeader& header, const std::string& kind) const {
  return "TIC_" + prefix + kind +
         std::to_string(std::distance(headers.begin(), headers.find(header.spelling)));
}

std::string EngineHeaders::alias_or(const DataType& type, const std::string& name, const std::string& copy) {
  auto found = module.engine_types.find(type.declared_name);
  if (found == module.engine_types.end()) return copy;
  const EngineType& own = found->second;
  std::string test = "#ifdef " + macro_of(own.header, "_HAS_HEADER_") + "\n",
              label = label_of(type.declared_name);
  std::ostringstream text, hidden, bits;
  text << test << "using " << name << " = " << own.spelling << ";\nTIC_ASSERT_LAYOUT(" << label << ",\n    "
       << layout_condition(name, type.size);
  for (const EngineType::Member& member : own.members) {
    if (member.kind == Kind::hidden)
      hidden << "TIC_ASSERT_HIDDEN(tic_detail::HasTheKernelsLayout, " << name << ", "
             << offset_condition(name, member) << ")\n";
    else if (member.kind == Kind::bit_field)
      bits << "  TIC_CHECK_BITS(" << label << ", " << name << ", " << member.designator << ", "
           << member.offset << ", " << member.size << ")\n";
    else
      text << " &&\n    " << layout_condition(name, member);
  }
  if (!bits.view().empty()) checks += test + bits.str() + "#endif\n";
  text << ")\n" << hidden.str() << "#else\n" << copy << "#endif\n";
  return text.str();
}

std::string EngineHeaders::includes(const std::string& own_file, const Scope& own_names) const {
  if (headers.empty()) return "";
  std::ostringstream text;
  std::string locations = "\"../" + locations_name(prefix) + '"';
  text << "#if __has_include(" << locations << ")\n#include " << locations << "\n#endif\n\n";
  for (const auto& [spelling, header] : headers) {
    if (std::ranges::any_of(header->names, [&](const std::string& name) { return own_names.has(name); }))
      continue;
    // Each test, with what to include if it holds. By default a bundle's folder lies beside its source.
    std::vector<std::pair<std::string, std::string>> ways;
    std::string exact = macro_of(*header, "_HEADER_"), beside = "\"../" + spelling.substr(1);
    bool is_own_name = spelling == '"' + own_file + '"';
    if (header->is_beside_source || is_own_name) ways.emplace_back("defined(" + exact + ")", exact);
    if (header->is_beside_source) ways.emplace_back("__has_include(" + beside + ")", beside);
    if (!is_own_name) ways.emplace_back("__has_include(" + spelling + ")", spelling);
    const char* directive = "#if ";
    for (const auto& [test, file] : ways) {
      text << std::exchange(directive, "#elif ") << test;
      for (const std::string& condition : header->conditions) text << " && " << condition;
      text << "\n#include " << file << "\n#define " << macro_of(*header, "_HAS_HEADER_") << '\n';
    }
    text << "#endif\n\n";
  }
  return text.str() + "namespace " + prefix +
         "::tic_detail {\ntemplate <class T, bool Holds>\nstruct HasTheKernelsLayout {\n"
         "  TIC_LAYOUT_ASSERTION(\"T\", Holds)\n};\n}\n\n";
}

std::string EngineHeaders::locations() const {
  std::string text = "// Written by tic: where this machine has the headers that " + prefix + " uses.\n";
  for (const auto& [spelling, header] : headers)
    if (std::ranges::none_of(header->file, [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; }))
      text += "#define " + macro_of(*header, "_HEADER_") + " \"" + header->file + "\"\n";
  return text;
}

}  // namespace tic::compiler
