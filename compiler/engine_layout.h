// The conditions, in C++17, under which a host's type has the layout that the kernels give it.
#pragma once

#include "compiler/interface.h"

namespace tic::compiler {

inline std::string layout_condition(const std::string& alias, int64_t size) {
  return "sizeof(" + alias + ") == " + std::to_string(size) + " && ::std::is_trivially_copyable_v<" + alias +
         ">";
}

inline std::string offset_condition(const std::string& alias, const EngineType::Member& member) {
  return "offsetof(" + alias + ", " + member.designator + ") == " + std::to_string(member.offset);
}

// Of a member that is not hidden. A constant cannot tell where a bit-field lies, but only that it is there.
inline std::string layout_condition(const std::string& alias, const EngineType::Member& member) {
  using Kind = EngineType::Member::Kind;
  if (member.kind == Kind::enumerator)
    return "static_cast<unsigned long long>(" + alias + "::" + member.designator +
           ") == " + std::to_string(static_cast<uint64_t>(member.offset)) + "u";
  std::string type = "decltype(::std::declval<" + alias + "&>()." + member.designator + ")";
  if (member.kind == Kind::bit_field) return "::std::is_scalar_v<" + type + ">";
  std::string condition =
      offset_condition(alias, member) + " && sizeof(" + type + ") == " + std::to_string(member.size);
  if (!member.is_float) return condition;
  return condition + " && " + (*member.is_float ? "" : "!") + "::std::is_floating_point_v<::std::decay_t<" +
         type + ">>";
}

}  // namespace tic::compiler
