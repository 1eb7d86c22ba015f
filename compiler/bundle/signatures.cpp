#include "compiler/bundle/signatures.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <iomanip>
#include <sstream>

namespace tic::compiler {
namespace {

std::string hex_digits(uint64_t hash) {
  std::ostringstream hex;
  hex << std::hex << std::setfill('0') << std::setw(16) << hash;
  return hex.str();
}

}  // namespace

std::string hash_of(std::string_view content) {
  return hex_digits(XXH3_64bits(content.data(), content.size()));
}

std::string long_hash_of(std::string_view content) {
  XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return hex_digits(hash.high64) + hex_digits(hash.low64);
}

// Programs keep signatures, so a change to any text here is a break in compatibility.
std::string structure_of(const DataType& type) {
  constexpr const char* kinds[] = {"", "vector", "matrix", "array", "struct"};
  std::ostringstream text;
  text << kinds[static_cast<int>(type.kind)] << type.scalar << ' ' << type.size << ' ' << type.rows << '(';
  for (const DataType& part : type.parts)
    text << part.member_name << '@' << part.member_offset << ' ' << structure_of(part);
  for (const auto& [name, value] : type.enumerators) text << name << '=' << value << ',';
  text << ')';
  return text.str();
}

std::string kernel_signature(const ir::Module& module, const Kernel& kernel) {
  std::ostringstream text;
  text << module.functions[kernel.function]->name << ' '
       << (kernel.result ? structure_of(*kernel.result) : "void");
  for (const Parameter& parameter : kernel.parameters)
    text << ',' << parameter.name << ' ' << parameter.rank << (parameter.writable ? 'w' : 'r')
         << parameter.format << ' ' << structure_of(parameter.type);
  return hash_of(text.str());
}

std::string field_signature(const ir::Module& module, int field) {
  std::ostringstream text;
  text << module.fields[field].name << ' ' << structure_of(module.field_types.at(field));
  if (module.field_formats.contains(field)) text << module.field_formats.at(field);
  for (const ir::Size& extent : module.fields[field].shape)
    text << ',' << (extent.is_constant() ? std::to_string(extent.constant()) : "?");
  return hash_of(text.str());
}

// The runtime works this out from the manifest, so that it holds for the bundles of every release.
std::string placed_field_signature(const ir::Module& module, int field) {
  uint64_t hash = std::stoull(field_signature(module, field), nullptr, 16);
  for (int64_t first : module.fields[field].origin) hash = hash * 0x9e3779b97f4a7c15 + first;
  return hex_digits(hash);
}

}  // namespace tic::compiler
