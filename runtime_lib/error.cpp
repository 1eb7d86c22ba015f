#include "error.h"

namespace tic::rt {

std::string join(const Piece::Kind* kinds, const Piece* pieces) {
  std::string text;
  for (; *kinds != Piece::end; ++kinds, ++pieces) {
    if (*kinds == Piece::is_letters) text += pieces->letters;
    if (*kinds == Piece::is_string) text += *pieces->string;
    if (*kinds == Piece::is_view) text += *pieces->view;
    if (*kinds == Piece::is_signed) text += std::to_string(static_cast<int64_t>(pieces->number));
    if (*kinds == Piece::is_unsigned) text += std::to_string(pieces->number);
  }
  return text;
}

void throw_error(TicStatus status, const Piece::Kind* kinds, const Piece* pieces) {
  throw Error{status, join(kinds, pieces)};
}

}  // namespace tic::rt
