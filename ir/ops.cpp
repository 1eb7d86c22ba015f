#include "ir/ops.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

namespace tic::ir {
namespace {

using namespace property;

constexpr std::string_view part_names[] = {
#define TIC_PART(name) #name,
    TIC_PARTS(TIC_PART)
#undef TIC_PART
};

// In the column of flags: the property that a module has once the op is gone.
constexpr uint64_t until(Properties lowered_by) { return uint64_t{lowered_by} << 32; }

// Returns how many names there are. An unknown one stops the build.
constexpr size_t number_parts(OpInfo& op, std::string_view names) {
  size_t count = 0;
  for (; !names.empty(); ++count) {
    std::string_view name = names.substr(0, names.find(' '));
    op.positions.at(std::ranges::find(part_names, name) - part_names) = static_cast<int8_t>(count);
    names.remove_prefix(std::min(name.size() + 1, names.size()));
  }
  return count;
}

constexpr OpInfo describe(std::string_view name, std::string_view signature, std::string_view parts,
                          int regions, uint64_t flags) {
  size_t colon = signature.find(':'), bracket = parts.find('[');
  OpInfo op{.name = name,
            .operands = signature.substr(0, colon),
            .results = signature.substr(colon + 1),
            .regions = regions,
            .flags = static_cast<unsigned>(flags),
            .lowered_by = static_cast<Properties>(flags >> 32)};
  op.positions.fill(-1);
  if (parts.empty() && colon != 0) number_parts(op, colon == 1 ? "operand" : "left right");
  number_parts(op, parts.substr(0, bracket));
  if (bracket != std::string_view::npos)
    op.immediates = number_parts(op, parts.substr(bracket + 1, parts.size() - bracket - 2));
  if ((op.flags & field_stage) != 0) op.lowered_by |= addressed;
  if (op.operands.starts_with('f')) op.flags |= takes_floats | involves_floats;
  if (op.results == "F") op.flags |= involves_floats;
  if (parts.empty() && signature.size() == 4 && signature[0] == signature[1] && signature[0] == signature[3])
    op.flags |= combines;
  return op;
}

}  // namespace

constexpr OpInfo op_table[] = {
#define OP(enumerator, name, signature, parts, regions, flags, fold) \
  describe(name, signature, parts, regions, flags),
#include "ir/ops.def"
#undef OP
};

bool is_op(int64_t number) { return number >= 0 && number < std::ssize(op_table); }

std::optional<Op> op_named(std::string_view name) {
  const OpInfo* found = std::ranges::find(op_table, name, &OpInfo::name);
  if (found == std::end(op_table)) return std::nullopt;
  return static_cast<Op>(found - op_table);
}

void throw_missing_part(Op op, OpPart part) {
  throw std::logic_error("'" + std::string(info(op).name) + "' has no " +
                         std::string(part_names[static_cast<size_t>(part)]));
}

bool is_combiner_at(Op op, size_t position) {
  return has_part(op, OpPart::combiners) ||
         (has_part(op, OpPart::combiner) && position_of(op, OpPart::combiner) == position);
}

std::optional<uint64_t> reduction_identity(Op op, Type type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  bool is_float = has_any(op, takes_floats);
  // Of the two zeros, only -0 leaves the other as it is.
  if (has_any(op, from_zero)) return is_float ? type.sign_bit() : 0;
  if (has_any(op, from_one)) return is_float ? float_bits(type, 1) : 1;
  if (has_any(op, from_lowest)) return is_float ? float_bits(type, -infinity) : type.sign_bit();
  if (!has_any(op, from_highest)) return std::nullopt;
  if (is_float) return float_bits(type, infinity);
  return has_any(op, is_signed) ? type.sign_bit() - 1 : type.all_ones();
}

}  // namespace tic::ir
