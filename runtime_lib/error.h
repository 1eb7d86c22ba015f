// Inside the runtime a failure is an exception. api.cpp turns it into a status before it reaches a caller.
#pragma once

#include <tic/runtime.h>

#include <concepts>
#include <string>
#include <string_view>

namespace tic::rt {

struct Error {
  TicStatus status;
  std::string message;
};

// A piece of a message: a number, or where its text is. Messages are joined out of line from one word for
// each piece, which keeps the library small and a check on the launch path down to one branch.
union Piece {
  enum Kind : char { end, is_letters, is_string, is_view, is_signed, is_unsigned };

  Piece(const char* text) : letters(text) {}
  Piece(const std::string& text) : string(&text) {}
  Piece(const std::string_view& text) : view(&text) {}
  template <std::integral T>
  Piece(T value) : number(static_cast<uint64_t>(value)) {}

  template <class T>
  static constexpr Kind kind_of() {
    if constexpr (std::integral<T>)
      return std::is_signed_v<T> ? is_signed : is_unsigned;
    else if constexpr (std::same_as<T, std::string>)
      return is_string;
    else if constexpr (std::same_as<T, std::string_view>)
      return is_view;
    else {
      static_assert(std::convertible_to<const T&, const char*>, "a message is made of text and integers");
      return is_letters;
    }
  }

  const char* letters;
  const std::string* string;
  const std::string_view* view;
  uint64_t number;
};

template <Piece::Kind... Kinds>
inline constexpr Piece::Kind kind_list[] = {Kinds..., Piece::end};
template <class... Parts>
inline constexpr const Piece::Kind* kinds_of = kind_list<Piece::kind_of<Parts>()...>;

std::string join(const Piece::Kind* kinds, const Piece* pieces);
[[noreturn, gnu::cold]] void throw_error(TicStatus status, const Piece::Kind* kinds, const Piece* pieces);

template <class... Parts>
[[gnu::always_inline]] inline std::string concat(const Parts&... parts) {
  const Piece pieces[] = {Piece(parts)...};
  return join(kinds_of<Parts...>, pieces);
}

template <class... Parts>
[[noreturn, gnu::always_inline]] inline void fail(TicStatus status, const Parts&... parts) {
  const Piece pieces[] = {Piece(parts)...};
  throw_error(status, kinds_of<Parts...>, pieces);
}

// "a, b, c", or "none".
std::string comma_list(const auto& names) {
  std::string text;
  for (const auto& name : names) text += concat(text.empty() ? "" : ", ", name);
  return text.empty() ? "none" : text;
}

}  // namespace tic::rt
