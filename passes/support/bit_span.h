// Reads and writes a value as bits of other scalars.
#pragma once

#include "ir/arithmetic.h"

namespace tic::passes {

using Change = std::function<ir::Value*(ir::Value*)>;

// Gives the old value.
ir::Value* update_place(ir::Builder& b, ir::Value* place, ir::Type type, bool is_atomic,
                        const Change& change);

// The low bits, extended again to the word's width.
ir::Word cut_to(ir::Word bits, int64_t width, bool is_signed);

struct BitSpan {
  // A scalar that holds some of the bits. Those in no piece read as zero.
  struct Piece {
    ir::Value* place;
    ir::Type type;
    int64_t first;  // from the span's first bit
  };

  ir::Value* read() const;
  void write(ir::Value* value, bool is_atomic) const;
  // Gives the old value. With several pieces, an atomic one must prove to be the only writer.
  ir::Value* update(bool is_atomic, const Change& change) const;
  // The second half of such an update.
  void write_pieces(ir::Value* value) const;
  bool is_own_scalar() const;

  ir::Builder& b;
  ir::Type type;
  int64_t width;
  bool is_signed = false;
  bool marks_floats = false;  // for gradients, which must know that they are taken apart
  std::vector<Piece> pieces = {};

 private:
  ir::Word bits_of(ir::Value* value) const;
  ir::Word part_for(const Piece& piece, ir::Value* value) const;
  ir::Value* extracted(const ir::Values& held) const;
  ir::Value* inserted(const Piece& piece, ir::Value* old, ir::Value* value) const;
};

}  // namespace tic::passes
