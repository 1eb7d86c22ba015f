#include "compiler/bundle/size_json.h"

namespace tic::compiler {

Json SizeWriter::operator()(const ir::Size& size) {
  return size.is_constant() ? Json(size.constant()) : Json{{"register", register_of(size)}};
}

Json SizeWriter::operator()(const ir::Sizes& sizes) {
  Json list = Json::array();
  for (const ir::Size& size : sizes) list.push_back((*this)(size));
  return list;
}

Json SizeWriter::address(int buffer, const ir::Size& offset) {
  return {{"buffer", buffer}, {"offset", (*this)(offset)}};
}

void SizeWriter::require(const ir::Size& condition, const std::string& text) {
  int from = register_of(condition);
  steps.push_back({{"op", "require"}, {"condition", from}, {"text", text}});
}

void SizeWriter::pass(const ir::Setup::Passed& passed) {
  int from = register_of(passed.size);
  steps.push_back(
      {{"op", "pass"}, {"from", {from}}, {"offset", passed.offset}, {"size", passed.type.bytes()}});
}

void SizeWriter::reserve(const ir::Setup::Reserved& reserved) {
  int from = register_of(reserved.bytes);
  steps.push_back({{"op", "reserve"}, {"from", {from}}, {"buffer", reserved.buffer}});
}

void SizeWriter::add_to(Json& owner, const char* key) const {
  if (!steps.empty()) owner[key] = {{"registers", registers.size()}, {"plan", steps}};
}

int SizeWriter::register_of(const ir::Size& size) {
  const std::tuple key(size.formula(), size.type(), size.typical_bits());
  if (auto known = registers.find(key); known != registers.end()) return known->second;
  Json step = step_for(size);
  int to = static_cast<int>(registers.size());
  step["to"] = to;
  steps.push_back(std::move(step));
  return registers[key] = to;
}

Json SizeWriter::step_for(const ir::Size& size) {
  if (size.is_constant()) return {{"op", "constant"}, {"bits", size.typical_bits()}};
  const ir::Formula& formula = *size.formula();
  if (formula.op == ir::Op::setting) return {{"op", "setting"}, {"index", formula.immediate}};
  if (formula.op == ir::Op::argument)
    return {{"op", "argument"}, {"offset", formula.immediate}, {"size", formula.type.bytes()}};
  if (target_sizes != nullptr && !size.follows_arguments())
    return {{"op", "size"}, {"register", target_sizes->register_of(size)}};
  Json from = Json::array();
  for (const ir::Size& operand : formula.operands) from.push_back(register_of(operand));
  return {{"op", ir::info(formula.op).name},
          {"from", from},
          {"type", to_string(formula.operands.back().type())},
          {"result", to_string(formula.type)}};
}

}  // namespace tic::compiler
