#include "compiler/host/host_types.h"

#include "compiler/bundle/signatures.h"

namespace tic::compiler {
namespace {

using Kind = DataType::Kind;

std::string scalar_spelling(const std::string& scalar, Language language) {
  if (scalar == "f16") return language == Language::c ? "uint16_t" : "::tic::f16";
  if (scalar[0] == 'f') return scalar == "f32" ? "float" : "double";
  return scalar == "bool" ? scalar : (scalar[0] == 'u' ? "uint" : "int") + scalar.substr(1) + "_t";
}

// The library's structs that C++ hosts can include, and the header of each.
const std::map<std::string, std::string> library_structs = {
    {"tic::Box", "geometry"},         {"tic::Crossing", "geometry"},   {"tic::Ray", "geometry"},
    {"tic::Sphere", "geometry"},      {"tic::Transform", "geometry"},  {"tic::Triangle", "geometry"},
    {"tic::TriangleHit", "geometry"}, {"tic::quaternion", "geometry"}, {"tic::NoiseSample", "noise"}};

// 0 if it has no scalar.
int64_t alignment_of(const DataType& type) {
  int64_t alignment = type.kind == Kind::scalar ? type.size : 0;
  for (const DataType& part : type.parts) alignment = std::max(alignment, alignment_of(part));
  return alignment;
}

int64_t round_up(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

std::string identity_of(const DataType& type) {
  std::string identity = type.declared_name + structure_of(type);
  return type.kind == Kind::array ? identity + identity_of(type.parts[0]) : identity;
}

std::string wanted_name(const DataType& type) {
  if (type.kind == Kind::array) return wanted_name(type.parts[0]) + "_x" + std::to_string(type.count);
  return type.declared_name.empty() ? type.scalar : type.declared_name;
}

}  // namespace

std::string HostTypes::spell(const DataType& type) {
  if (type.kind == Kind::scalar && type.declared_name.empty()) return scalar_spelling(type.scalar, language);
  std::string identity = identity_of(type);
  if (!spellings.contains(identity)) spellings.emplace(identity, declare(type));
  return spellings.at(identity);
}

std::string HostTypes::declarator(const DataType& type, const std::string& name) {
  if (type.kind != Kind::array) return spell(type) + " " + name;
  return declarator(type.parts[0], name + "[" + std::to_string(type.count) + "]");
}

std::string HostTypes::declare(const DataType& type) {
  if (type.kind == Kind::scalar) return declare_named(type);
  if (type.kind == Kind::structure) {
    auto known = library_structs.find(type.declared_name.substr(0, type.declared_name.find('<')));
    if (language == Language::c || known == library_structs.end()) return declare_named(type);
    headers.insert(known->second);
    return "::" + type.declared_name;
  }
  if (type.kind != Kind::array) return declare_vector(type);
  std::string name = scope.claim(wanted_name(type)), declaration = declarator(type, own(name));
  text << "typedef " << declaration << ";\n\n";
  return qualifier + name;
}

std::string HostTypes::declare_vector(const DataType& type) {
  bool is_matrix = type.kind == Kind::matrix;
  std::string rows = std::to_string(type.rows), count = std::to_string(type.count);
  bool has_alias = type.name.size() <= 5 && type.name.ends_with((is_matrix ? "mat" : "vec") + count);
  if (language == Language::cpp) {
    if (has_alias) return "::tic::" + type.name;
    return (is_matrix ? "::tic::mat<" : "::tic::vec<") + spell(type.parts[0]) + ", " +
           (is_matrix ? rows + ", " : "") + count + ">";
  }
  // All bundles share these.
  const std::string& scalar = type.parts[0].scalar;
  std::string name =
      "tic_" + (has_alias ? type.name : scalar + (is_matrix ? "mat" + rows + "x" : "vec") + count);
  std::string members = is_matrix ? "m[" + rows + "][" + count + "]" : "v[" + count + "]";
  if (!is_matrix && type.count <= 4) members = std::string("x, y, z, w").substr(0, 3 * type.count - 2);
  text << "#ifndef TIC_HAS_" << name << "\n#define TIC_HAS_" << name << "\ntypedef struct " << name << " { "
       << scalar_spelling(scalar, language) << ' ' << members << "; } " << name << ";\n#endif\n\n";
  return name;
}

std::string HostTypes::declare_named(const DataType& type) {
  std::string name = scope.claim(type.declared_name),
              copy = type.kind == Kind::scalar ? copy_of_enum(type, name) : copy_of_struct(type, name);
  text << (engine != nullptr ? engine->alias_or(type, name, copy) : copy) << '\n';
  return qualifier + name;
}

std::string HostTypes::copy_of_enum(const DataType& type, const std::string& name) {
  std::string scalar = scalar_spelling(type.scalar, language);
  std::ostringstream copy;
  auto literal = [&](int64_t value) {
    if (type.scalar[0] == 'u') return std::to_string(static_cast<uint64_t>(value)) + "u";
    return value == INT64_MIN ? "INT64_MIN" : std::to_string(value);
  };
  if (language == Language::cpp) {
    Scope inner;
    copy << "enum class " << name << " : " << scalar << " {\n";
    for (const auto& [enumerator, value] : type.enumerators)
      copy << "  " << inner.claim(enumerator) << " = " << literal(value) << ",\n";
    return copy.str() + "};\n";
  }
  // An enum of C99 has the size of an int.
  copy << "typedef " << scalar << ' ' << own(name) << ";\n";
  for (const auto& [enumerator, value] : type.enumerators) {
    std::string macro = own(scope.claim(name + "_" += enumerator));
    macros.insert(macro);
    copy << "#define " << macro << " ((" << own(name) << ")" << literal(value) << ")\n";
  }
  return copy.str();
}

// Bases and alignas are gone, so padding stands in for them where the members alone would lie otherwise.
std::string HostTypes::copy_of_struct(const DataType& type, const std::string& name) {
  // The members' types come first, so that their macros are known.
  for (const DataType& member : type.parts)
    if (alignment_of(member) != 0) declarator(member, "");
  Scope members(macros);
  std::ostringstream body, layout, copy;
  layout << "sizeof(" << own(name) << ") == " << type.size;
  int64_t end = 0;
  auto pad_to = [&](int64_t offset, int64_t alignment) {
    if (round_up(end, alignment) != offset)
      body << "  unsigned char " << members.claim("padding") << '[' << offset - end << "];\n";
  };
  for (const DataType& member : type.parts) {
    if (alignment_of(member) == 0) continue;
    std::string member_name = members.claim(member.member_name);
    pad_to(member.member_offset, alignment_of(member));
    body << "  " << declarator(member, member_name) << ";\n";
    layout << " &&\n    offsetof(" << own(name) << ", " << member_name << ") == " << member.member_offset;
    end = member.member_offset + member.size;
  }
  pad_to(type.size, std::max<int64_t>(alignment_of(type), 1));
  if (language == Language::cpp) {
    copy << "struct " << name << " {\n" << body.str() << "};\nstatic_assert(" << layout.str() << ");\n";
  } else {
    copy << "typedef struct " << own(name) << " {\n"
         << body.str() << "} " << own(name) << ";\ntypedef char "
         << own(scope.claim(name + "_has_the_kernels_layout")) << '[' << layout.str() << " ? 1 : -1];\n";
  }
  return copy.str();
}

}  // namespace tic::compiler
