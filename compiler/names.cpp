#include "compiler/names.h"

#include <algorithm>
#include <cstdio>

namespace tic::compiler {
namespace {

// A name from the source is no C++ keyword, but a file's name may be.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr"
    " constinit continue decltype default delete do double dynamic_cast else enum explicit export extern"
    " false float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr"
    " operator or or_eq private protected public register reinterpret_cast requires restrict return short"
    " signed sizeof static static_assert static_cast struct switch template this thread_local throw true"
    " try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t while xor"
    " xor_eq errno far interface linux near small stderr stdin stdout unix EOF I IN NULL OUT"
    " int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t std tic"
    " TicArgument TicBuffer TicField TicFieldView TicSettingValue TicInstance TicKernel TicStatus SIZE_MAX "
    "assert offsetof ";

// A namespace cannot share its name with these, which a program or the C library declares globally.
constexpr std::string_view global_functions =
    " abort abs accept access acos acosh alarm asin asinh atan atan2 atanh bind cbrt ceil clock clone close"
    " connect cos cosh daemon div dup erf erfc exit exp exp2 exp10 fabs finite flock floor fma fmax fmin"
    " fmod fork free gamma hypot index j0 j1 kill link listen log log2 log10 main malloc mount nan nice"
    " open pause pipe poll pow printf puts qsort raise rand random read recv remainder remove rename rewind"
    " rint round select send shutdown signal sin sincos sinh sleep socket splice sqrt stat swab sync system"
    " tan tanh tee time times trunc truncate unlink wait write y0 y1 ";

bool is_in(std::string_view list, const std::string& name) {
  return list.find(" " + name + " ") != list.npos;
}

// Also the families of macros that tic's headers and <stdint.h> define, of which none ends with `_`.
bool is_reserved(const std::string& name) {
  const bool is_limit = name.ends_with("_MIN") || name.ends_with("_MAX");
  return is_in(reserved, name) || (name.starts_with("TIC_") && !name.ends_with('_')) ||
         (is_limit && (name.starts_with("INT") || name.starts_with("UINT")));
}

// Bytes beyond ASCII stay: they come from an identifier of the source.
std::string to_identifier(std::string_view text) {
  std::string name;
  bool is_apart = false;
  for (unsigned char c : text) {
    bool belongs = c > 127 || c == '_' || std::isalnum(c) != 0;
    if (belongs) name += (is_apart && !name.empty() ? "_" : "") + std::string(1, static_cast<char>(c));
    is_apart = !belongs;
  }
  return name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "k" + name : name;
}

}  // namespace

std::string Scope::claim(std::string_view wanted, const std::set<std::string>& suffixes) {
  std::string name;
  for (char c : wanted) name += c == '-' ? " minus " : std::string(1, c);
  name = to_identifier(name);
  auto is_taken = [&](const std::string& suffix) { return taken.contains(name + suffix); };
  while (is_reserved(name) || is_taken("") || std::ranges::any_of(suffixes, is_taken)) name += '_';
  taken.insert(name);
  for (const std::string& suffix : suffixes) taken.insert(name + suffix);
  return name;
}

std::string bundle_identifier(std::string_view name) {
  std::string ascii(name);
  std::ranges::replace_if(ascii, [](unsigned char c) { return c > 127; }, ' ');
  std::string identifier = to_identifier(ascii);
  return is_reserved(identifier) || is_in(global_functions, identifier) ? identifier + "_kernels"
                                                                        : identifier;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (unsigned char c : text) {
    char escape[5];
    std::snprintf(escape, sizeof escape, "\\%03o", c);
    bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? std::string(1, static_cast<char>(c)) : escape;
  }
  return literal + '"';
}

}  // namespace tic::compiler
