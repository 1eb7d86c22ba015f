// LLVM's own code for a long shuffle is several times as long as a transposition in blocks of four words.
#include "codegen/llvm/member_accesses.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <array>
#include <bit>

namespace tic::codegen {
namespace {

using llvm::Value;
using Vectors = MemberAccess::Vectors;
constexpr int side = 4, word_bytes = 4;
using Block = std::array<Value*, side>;

int lanes_of(const MemberAccess& access) { return static_cast<int>(access.type->getNumElements()); }
bool is_unmasked(const MemberAccess& access) {
  return llvm::PatternMatch::match(access.mask, llvm::PatternMatch::m_AllOnes());
}

std::vector<int> slots_of(uint64_t members) {
  std::vector<int> slots;
  for (; members != 0; members &= members - 1) slots.push_back(std::countr_zero(members));
  return slots;
}

// Transposes each square of four lanes by four vectors.
Block transpose(llvm::IRBuilder<>& b, const Block& in, int lanes) {
  auto mix = [&](Value* first, Value* second, std::array<int, side> pattern) {
    std::vector<int> order(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      int source = pattern[lane % side];
      order[lane] = lane / side * side + source % side + source / side * lanes;
    }
    return b.CreateShuffleVector(first, second, order);
  };
  Block pairs{mix(in[0], in[1], {0, 4, 1, 5}), mix(in[0], in[1], {2, 6, 3, 7}),
              mix(in[2], in[3], {0, 4, 1, 5}), mix(in[2], in[3], {2, 6, 3, 7})};
  return {mix(pairs[0], pairs[2], {0, 1, 4, 5}), mix(pairs[0], pairs[2], {2, 3, 6, 7}),
          mix(pairs[1], pairs[3], {0, 1, 4, 5}), mix(pairs[1], pairs[3], {2, 3, 6, 7})};
}

Vectors load_block(const MemberAccess& access, const Vectors& addresses, uint64_t members) {
  llvm::IRBuilder<>& b = access.b;
  int length = std::bit_width(members);
  auto* row_type = llvm::FixedVectorType::get(access.type->getElementType(), length);
  Block rows;
  for (int row = 0; row < side; ++row) {
    Vectors parts;
    for (size_t lane = row; lane < addresses.size(); lane += side)
      parts.push_back(
          b.CreateShuffleVector(b.CreateAlignedLoad(row_type, addresses[lane], llvm::Align(word_bytes)),
                                llvm::createSequentialMask(0, length, side - length)));
    rows[row] = parts.size() == 1 ? parts[0] : llvm::concatenateVectors(b, parts);
  }
  Block columns = transpose(b, rows, lanes_of(access));
  Vectors found;
  for (int slot : slots_of(members)) found.push_back(columns[slot]);
  return found;
}

void store_block(const MemberAccess& access, const Vectors& addresses, uint64_t members,
                 llvm::ArrayRef<Value*> vectors) {
  llvm::IRBuilder<>& b = access.b;
  Block columns;
  columns.fill(llvm::PoisonValue::get(access.type));
  for (auto [slot, vector] : llvm::zip(slots_of(members), vectors)) columns[slot] = vector;
  Block rows = transpose(b, columns, lanes_of(access));
  for (auto [lane, address] : llvm::enumerate(addresses)) {
    for (uint64_t left = members; left != 0; left &= left + (left & -left)) {
      int first = std::countr_zero(left), length = std::countr_one(left >> first);
      Value* run = b.CreateShuffleVector(rows[lane % side],
                                         llvm::createSequentialMask(lane / side * side + first, length, 0));
      b.CreateAlignedStore(run, b.CreateConstGEP1_32(b.getInt32Ty(), address, first),
                           llvm::Align(word_bytes));
    }
  }
}

// Idle lanes get the address of `spare` in place of their own.
Vectors each_address(const MemberAccess& access, Value* addresses, Value* spare) {
  llvm::IRBuilder<>& b = access.b;
  if (!is_unmasked(access))
    addresses = b.CreateSelect(access.mask, addresses, b.CreateVectorSplat(lanes_of(access), spare));
  Vectors each;
  for (int lane = 0; lane < lanes_of(access); ++lane) each.push_back(b.CreateExtractElement(addresses, lane));
  return each;
}

// The widest vectors have shuffles of two sources, which serve short elements well.
bool suits_blocks(const MemberAccess& access, int stride) {
  return access.type->getScalarSizeInBits() == 8 * word_bytes && is_unmasked(access) &&
         lanes_of(access) % side == 0 && stride >= (lanes_of(access) > 2 * side ? side + 1 : side);
}

// Gives `visit` the lanes' addresses and the members of each block.
void for_each_block(const MemberAccess& access, Value* address, int stride, const auto& visit) {
  constexpr uint64_t whole = (1 << side) - 1;
  for (uint64_t left = access.members; left != 0;) {
    int first = std::countr_zero(left);
    Vectors addresses;
    for (int lane = 0; lane < lanes_of(access); ++lane)
      addresses.push_back(access.b.CreateConstGEP1_32(access.b.getInt32Ty(), address, lane * stride + first));
    visit(addresses, left >> first & whole);
    left &= ~(whole << first);
  }
}

// For each scalar of the stretch: its place among the members' lanes, or `absent`.
std::vector<int> sources_of(const MemberAccess& access, int stride, int member_lanes, int absent) {
  std::vector<int> sources(static_cast<size_t>(lanes_of(access)) * stride, absent);
  for (auto [k, slot] : llvm::enumerate(slots_of(access.members)))
    for (int lane = 0; lane < lanes_of(access); ++lane)
      sources[lane * stride + slot] = static_cast<int>(k) * member_lanes + lane;
  return sources;
}

Value* stretch_mask(const MemberAccess& access, int stride) {
  return access.b.CreateShuffleVector(access.mask, llvm::Constant::getNullValue(access.mask->getType()),
                                      sources_of(access, stride, 0, lanes_of(access)));
}

// With an odd stride, a member has each position in exactly one of the stretch's vectors. Blends, which are
// cheap, collect it, and one shuffle orders it. LLVM drops the shuffles of members that are only combined.
bool suits_blends(const MemberAccess& access, int stride) {
  return stride % 2 == 1 && stride < 2 * side && is_unmasked(access) &&
         access.type->getScalarSizeInBits() >= 8 * word_bytes &&
         access.members == (uint64_t{1} << stride) - 1;
}

// Position k takes its lane from the vector that `source_of(k)` names.
Value* blend(llvm::IRBuilder<>& b, const Vectors& vectors, int lanes, const auto& source_of) {
  Value* result = vectors[0];
  for (int next = 1; next < std::ssize(vectors); ++next) {
    std::vector<int> order(lanes);
    for (int lane = 0; lane < lanes; ++lane) order[lane] = source_of(lane) == next ? lanes + lane : lane;
    result = b.CreateShuffleVector(result, vectors[next], order);
  }
  return result;
}

llvm::Align alignment_of(const MemberAccess& access) {
  return llvm::Align(access.type->getScalarSizeInBits() / 8);
}

Vectors read_by_blends(const MemberAccess& access, Value* address, int stride) {
  llvm::IRBuilder<>& b = access.b;
  int lanes = lanes_of(access);
  Vectors pieces, found;
  for (int k = 0; k < stride; ++k)
    pieces.push_back(b.CreateAlignedLoad(access.type, b.CreateConstGEP1_32(access.type, address, k),
                                         alignment_of(access)));
  for (int slot = 0; slot < stride; ++slot) {
    std::vector<int> positions(lanes), piece_at(lanes);
    for (int lane = 0; lane < lanes; ++lane) {
      positions[lane] = (lane * stride + slot) % lanes;
      piece_at[positions[lane]] = (lane * stride + slot) / lanes;
    }
    found.push_back(b.CreateShuffleVector(
        blend(b, pieces, lanes, [&](int position) { return piece_at[position]; }), positions));
  }
  return found;
}

void write_by_blends(const MemberAccess& access, Value* address, llvm::ArrayRef<Value*> vectors) {
  llvm::IRBuilder<>& b = access.b;
  int lanes = lanes_of(access), stride = static_cast<int>(vectors.size());
  Vectors ordered;
  for (int slot = 0; slot < stride; ++slot) {
    std::vector<int> lane_at(lanes);
    for (int lane = 0; lane < lanes; ++lane) lane_at[(lane * stride + slot) % lanes] = lane;
    ordered.push_back(b.CreateShuffleVector(vectors[slot], lane_at));
  }
  for (int k = 0; k < stride; ++k)
    b.CreateAlignedStore(
        blend(b, ordered, lanes, [&](int position) { return (k * lanes + position) % stride; }),
        b.CreateConstGEP1_32(access.type, address, k), alignment_of(access));
}

}  // namespace

Vectors MemberAccess::read_strided(Value* address, int stride) {
  if (suits_blends(*this, stride)) return read_by_blends(*this, address, stride);
  Vectors found;
  if (suits_blocks(*this, stride) && (std::popcount(members) > 1 || stride > 2 * side)) {
    for_each_block(*this, address, stride, [&](const Vectors& addresses, uint64_t present) {
      llvm::append_range(found, load_block(*this, addresses, present));
    });
    return found;
  }
  llvm::Type* whole = llvm::FixedVectorType::get(type->getElementType(), lanes_of(*this) * stride);
  Value* stretch = b.CreateMaskedLoad(whole, address, alignment_of(*this), stretch_mask(*this, stride),
                                      llvm::Constant::getNullValue(whole));
  for (int slot : slots_of(members))
    found.push_back(b.CreateShuffleVector(stretch, llvm::createStrideMask(slot, stride, lanes_of(*this))));
  return found;
}

void MemberAccess::write_strided(Value* address, int stride, llvm::ArrayRef<Value*> vectors) {
  if (suits_blends(*this, stride)) return write_by_blends(*this, address, vectors);
  if (suits_blocks(*this, stride))
    return for_each_block(*this, address, stride, [&](const Vectors& addresses, uint64_t present) {
      store_block(*this, addresses, present, vectors);
      vectors = vectors.drop_front(std::popcount(present));
    });
  Value* joined = vectors.size() == 1 ? vectors[0] : llvm::concatenateVectors(b, vectors);
  Value* stretch =
      b.CreateShuffleVector(joined, sources_of(*this, stride, lanes_of(*this), llvm::PoisonMaskElem));
  b.CreateMaskedStore(stretch, address, alignment_of(*this), stretch_mask(*this, stride));
}

Vectors MemberAccess::read_rows(Value* addresses) {
  int lanes = lanes_of(*this);
  if (unsigned bits = type->getScalarSizeInBits(); bits < 8 * word_bytes) {
    llvm::Type* words = type->getWithNewBitWidth(8 * word_bytes);
    Value* gathered =
        b.CreateMaskedGather(words, addresses, llvm::Align(1), mask, llvm::Constant::getNullValue(words));
    Vectors found;
    for (uint64_t slot : slots_of(members))
      found.push_back(b.CreateTrunc(b.CreateLShr(gathered, slot * bits), type));
    return found;
  }
  if (members == 0b11) {
    llvm::Type* pairs = llvm::FixedVectorType::get(b.getInt64Ty(), lanes);
    Value* gathered = b.CreateMaskedGather(pairs, addresses, llvm::Align(word_bytes), mask,
                                           llvm::Constant::getNullValue(pairs));
    Value* words = b.CreateBitCast(gathered, llvm::VectorType::getDoubleElementsVectorType(type));
    return {b.CreateShuffleVector(words, llvm::createStrideMask(0, 2, lanes)),
            b.CreateShuffleVector(words, llvm::createStrideMask(1, 2, lanes))};
  }
  llvm::Type* row = llvm::ArrayType::get(b.getInt32Ty(), side);
  llvm::GlobalVariable* zeros = b.GetInsertBlock()->getModule()->getOrInsertGlobal("zeros", row);
  zeros->setInitializer(llvm::Constant::getNullValue(row));
  zeros->setConstant(true);
  zeros->setLinkage(llvm::GlobalValue::PrivateLinkage);
  return load_block(*this, each_address(*this, addresses, zeros), members);
}

void MemberAccess::write_rows(Value* addresses, llvm::ArrayRef<Value*> vectors) {
  Value* waste = entry.CreateAlloca(llvm::ArrayType::get(b.getInt32Ty(), side));
  store_block(*this, each_address(*this, addresses, waste), members, vectors);
}

}  // namespace tic::codegen
