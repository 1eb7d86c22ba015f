// Declares a program's types for the host, in C or in C++, each on first use.
#pragma once

#include <map>
#include <sstream>

#include "compiler/host/engine_headers.h"
#include "compiler/interface.h"
#include "compiler/names.h"

namespace tic::compiler {

enum class Language : uint8_t { c, cpp };

class HostTypes {
 public:
  // Names come from `scope`. `qualifier` goes before one where it is used: "name_" or "::name::".
  HostTypes(Language language, Scope& scope, std::string qualifier, EngineHeaders* engine = nullptr)
      : language(language), scope(scope), qualifier(std::move(qualifier)), engine(engine) {}

  std::string spell(const DataType& type);
  std::string declarations() const { return text.str(); }
  // Such as "geometry", for the library's structs that were spelled.
  const std::set<std::string>& library_headers() const { return headers; }

 private:
  std::string declarator(const DataType& type, const std::string& name);
  std::string declare(const DataType& type);
  std::string declare_vector(const DataType& type);
  // The engine's own type where the host finds that, and otherwise a copy.
  std::string declare_named(const DataType& type);
  std::string copy_of_enum(const DataType& type, const std::string& name);
  std::string copy_of_struct(const DataType& type, const std::string& name);
  // The name as it is declared.
  std::string own(const std::string& name) const { return language == Language::c ? qualifier + name : name; }

  Language language;
  Scope& scope;
  std::string qualifier;
  EngineHeaders* engine;
  std::map<std::string, std::string> spellings;
  std::set<std::string> macros, headers;
  std::ostringstream text;
};

}  // namespace tic::compiler
