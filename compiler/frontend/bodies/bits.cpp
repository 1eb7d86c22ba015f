#include "compiler/frontend/bodies/bits.h"

#include "compiler/frontend/bodies/views.h"
#include "passes/gradients/marks.h"

namespace tic::compiler {
using namespace clang;
using ir::Value;
using ir::Word;
namespace {

constexpr int64_t max_positions = 256;

void refuse_reference(const Body& body, ir::Type type) {
  if (type.is_ref()) body.refuse("a pointer or a reference has no bits in kernels; copy it as its own type");
}

Word bits_of(Body& body, Value* value) {
  ir::Builder& b = body.b;
  // The library's own work on bits comes with rules for its derivatives.
  if (value->type.is_float() && body.unit.uses_gradients &&
      (b.location || body.owner.getNameAsString() == "bit_cast"))
    value = passes::add_mark(b, value, passes::Mark::bits);
  return Word(b, b.as_integer(value)).resized(ir::integer_of_bytes(value->type.bytes()));
}

Value* from_bits(Word bits, ir::Type type) {
  return type.is_bool() ? (bits != 0).value() : bits.builder().bitcast(bits, type);
}

// A value's bits at a constant position, and the scalars that hold some of them.
class Span {
 public:
  struct Piece {
    Value* place;
    ir::Type type;
    int64_t first;  // from the span's first bit
  };

  Span(Body& body, const Bits& bits, int64_t first, ir::Type type, bool is_signed)
      : body(body),
        type(type),
        width(bits.width != 0 ? std::min<int64_t>(bits.width, 8 * type.bytes()) : 8 * type.bytes()),
        is_signed(is_signed) {
    refuse_reference(body, type);
    int64_t size = body.unit.types.size_of(bits.stored), end = (first + width + 7) / 8;
    for (auto [k, object] : llvm::enumerate(bits.objects)) {
      int64_t start = static_cast<int64_t>(k) * size;
      for (auto [offset, held] :
           body.unit.types.scalars_in(bits.stored, body.here, first / 8 - start, end - start)) {
        refuse_reference(body, held);
        pieces.push_back({body.b.member(object, offset), held, 8 * (start + offset) - first});
      }
    }
  }

  Value* read() const {
    ir::Values held;
    for (const Piece& piece : pieces) held.push_back(body.b.load(piece.type, piece.place));
    return extracted(held);
  }

  void write(Value* value, bool is_atomic) const {
    for (const Piece& piece : pieces) {
      if (piece.first >= 0 && piece.first + 8 * piece.type.bytes() <= width)
        body.b.store(piece.place, is_own_scalar() ? value : from_bits(part_for(piece, value), piece.type));
      else
        update_scalar(body, piece.place, piece.type, is_atomic,
                      [&](Value* old) { return inserted(piece, old, value); });
    }
  }

  // Gives the old value.
  Value* update(llvm::function_ref<Value*(Value*)> change) const {
    if (pieces.size() == 1) {
      const Piece& piece = pieces[0];
      return extracted(
          {update_scalar(body, piece.place, piece.type, body.nesting != Nesting::serial,
                         [&](Value* old) { return inserted(piece, old, change(extracted({old}))); })});
    }
    // Plain accesses let the checks of races see this.
    Value* before = read();
    write(change(before), false);
    return before;
  }

 private:
  bool is_own_scalar() const {
    return pieces.size() == 1 && pieces[0].first == 0 && pieces[0].type == type && width == 8 * type.bytes();
  }

  Value* extracted(const ir::Values& held) const;
  Word part_for(const Piece& piece, Value* value) const {
    return (bits_of(body, value) >> std::max<int64_t>(piece.first, 0))
               .resized(ir::integer_of_bytes(piece.type.bytes()))
           << std::max<int64_t>(-piece.first, 0);
  }
  Value* inserted(const Piece& piece, Value* old, Value* value) const {
    if (is_own_scalar()) return value;
    int64_t low = std::max<int64_t>(-piece.first, 0),
            end = std::min<int64_t>(width - piece.first, 8 * piece.type.bytes());
    uint64_t mask = llvm::maskTrailingOnes<uint64_t>(end - low) << low;
    return from_bits((bits_of(body, old) & ~mask) | (part_for(piece, value) & mask), piece.type);
  }

  Body& body;
  ir::Type type;
  int64_t width;
  bool is_signed;
  std::vector<Piece> pieces;
};

Word cut_to(Word bits, int64_t width, bool is_signed) {
  int64_t spare = bits->type.bits() - width;
  if (spare <= 0) return bits;
  return is_signed ? Word(ir::Int(bits << spare) >> spare) : bits & llvm::maskTrailingOnes<uint64_t>(width);
}

Value* Span::extracted(const ir::Values& held) const {
  if (is_own_scalar()) return held[0];
  ir::Type integer = ir::integer_of_bytes(type.bytes());
  Word bits(body.b, body.b.constant(integer, 0));
  for (auto [piece, value] : llvm::zip(pieces, held)) {
    Word part = bits_of(body, value);
    if (piece.first < 0) part = part >> -piece.first;
    bits = bits | part.resized(integer) << std::max<int64_t>(piece.first, 0);
  }
  return from_bits(cut_to(bits, width, is_signed), type);
}

Value* as_stored(Body& body, const Bits& bits, Value* value, bool is_signed) {
  return bits.width == 0 || value->type.is_bool()
             ? value
             : cut_to(Word(body.b, value), bits.width, is_signed).value();
}

// Branches on the steps from `step` on. A bad index gives zero.
Value* at_position(Body& body, const Bits& bits, ir::Type type, llvm::function_ref<Value*(int64_t)> access,
                   size_t step = 0, int64_t moved = 0) {
  if (step == bits.steps.size()) return access(bits.first + moved);
  int64_t positions = 1;
  for (const Bits::Step& each : bits.steps)
    positions *= each.index->is_constant() ? 1 : std::min(each.length, max_positions + 1);
  if (positions > max_positions)
    body.refuse("an index into memory of another type can choose among at most " +
                std::to_string(max_positions) +
                " items; use shifts and masks, or make this the union's first member");
  auto [index, stride, length] = bits.steps[step];
  auto at = [&](int64_t k) { return at_position(body, bits, type, access, step + 1, moved + k * stride); };
  Value* result = body.b.constant(type, 0);
  if (index->is_constant()) return std::cmp_less(index->bits, length) ? at(index->signed_bits()) : result;
  for (int64_t k = 0; k < length; ++k)
    result = body.b.branch(
        Word(body.b, index) == k, [&] { return ir::Values{at(k)}; }, [&] { return ir::Values{result}; })[0];
  return result;
}

Types::Scalars scalars_of_object(Body& body, QualType type) {
  body.validate(type);
  limit_reinterpreted_bytes(body, body.unit.types.size_of(type));
  return body.unit.types.scalars_in(type, body.here);
}

}  // namespace

void limit_reinterpreted_bytes(const Body& body, int64_t bytes) {
  constexpr int64_t max_bytes = 4096;
  if (bytes > max_bytes)
    body.refuse("at most " + std::to_string(max_bytes) +
                " bytes can be taken as another type; convert the parts in a loop");
}

Value* read_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed) {
  return at_position(body, bits, type,
                     [&](int64_t first) { return Span(body, bits, first, type, is_signed).read(); });
}

Value* write_bits(Body& body, const Bits& bits, Value* value, bool is_signed) {
  at_position(body, bits, ir::boolean, [&](int64_t first) {
    Span(body, bits, first, value->type, is_signed).write(value, body.nesting != Nesting::serial);
    return body.b.truth(false);
  });
  return as_stored(body, bits, value, is_signed);
}

Update update_bits(Body& body, const Bits& bits, ir::Type type, bool is_signed,
                   llvm::function_ref<Value*(Value*)> change) {
  Value* before = at_position(body, bits, type, [&](int64_t first) {
    return Span(body, bits, first, type, is_signed).update(change);
  });
  return {nullptr, before, as_stored(body, bits, change(before), is_signed)};
}

void read_object(Body& body, const Bits& bits, Value* target, QualType type) {
  for (auto [offset, scalar] : scalars_of_object(body, type))
    body.b.store(body.b.member(target, offset), read_bits(body, bits.after(offset), scalar, is_signed(type)));
}

void write_object(Body& body, const Bits& bits, Value* source, QualType type) {
  // The two may overlap.
  std::vector<std::pair<int64_t, Value*>> values;
  for (auto [offset, scalar] : scalars_of_object(body, type))
    values.emplace_back(offset, body.b.load(scalar, body.b.member(source, offset)));
  for (auto [offset, value] : values) write_bits(body, bits.after(offset), value);
}

void lower_bit_cast(Body& body, Value* target, const BuiltinBitCastExpr& source) {
  QualType stored = source.getSubExpr()->getType();
  Value* from = readable_place(body, source.getSubExpr());
  for (QualType type : {stored, source.getType()})
    body.unit.types.describe(type, body.here, "each side of a bit_cast");
  read_object(body, {{from}, stored}, target, source.getType());
}

}  // namespace tic::compiler
