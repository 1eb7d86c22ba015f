// Integers of two words, since a GPU need not have a wider type.
#pragma once

#include <tic/math/integers.h>

namespace tic::detail {

template <class Word>
struct WordPair {
  Word high, low;
};

// The upper word of a product, from half words.
template <class Word>
constexpr Word multiply_high(Word a, Word b) {
  constexpr int half = 4 * sizeof(Word);
  constexpr Word lower = (Word(1) << half) - 1;
  Word first = (a >> half) * (b & lower) + ((a & lower) * (b & lower) >> half);
  Word second = (a & lower) * (b >> half) + (first & lower);
  return (a >> half) * (b >> half) + (first >> half) + (second >> half);
}

// The word that starts `shift` bits into a pair of words.
template <class Word>
constexpr Word straddle(Word high, Word low, int shift) {
  return high << shift | (low >> 1) >> (8 * int(sizeof(Word)) - 1 - shift);
}

template <class Word>
constexpr WordPair<Word> add_pairs(WordPair<Word> a, WordPair<Word> b) {
  Word low = a.low + b.low;
  return {a.high + b.high + Word(low < a.low), low};
}

template <class Word>
constexpr WordPair<Word> negate_if(bool condition, WordPair<Word> a) {
  return {condition ? ~a.high + Word(a.low == 0) : a.high, condition ? 0 - a.low : a.low};
}

// By any count. The lowest bit is set if a one was shifted out, which is all that rounding needs to know.
template <class Word>
constexpr WordPair<Word> shift_right_sticky(WordPair<Word> a, int count) {
  constexpr int width = 8 * sizeof(Word);
  bool skips_word = count >= width;
  Word high = skips_word ? 0 : a.high, low = skips_word ? a.high : a.low, lost = skips_word ? a.low : 0;
  int shift = lesser(count, 2 * width - 1) & (width - 1);
  lost |= low << 1 << (width - 1 - shift);
  return {high >> shift, high << 1 << (width - 1 - shift) | low >> shift | Word(lost != 0)};
}

}  // namespace tic::detail
