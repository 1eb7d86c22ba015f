#include "ir/module/interface.h"

#include <array>

namespace tic::ir {

Type scalar_type(const DataType& scalar) {
  if (scalar.scalar[0] == 'f') return std::array{f16, f32, f64}[scalar.size / 4];
  return scalar.scalar == "bool" ? boolean : integer_of_bytes(static_cast<int>(scalar.size));
}

Message bounds_message(Location location, const std::string& name, size_t rank, bool has_origin) {
  Message message{.kind = Message::Kind::bounds, .location = location, .text = {""}};
  auto add_tuple = [&](const std::string& label, bool has_brackets) {
    message.text.back() += label + (has_brackets ? "(" : "");
    for (size_t axis = 1; axis <= rank; ++axis) {
      message.values.emplace_back("i32");
      message.text.emplace_back(axis < rank ? ", " : "");
    }
    if (has_brackets) message.text.back() += ")";
  };
  add_tuple("index ", rank > 1);
  add_tuple(" is out of bounds for '" + name + "' of shape ", true);
  if (has_origin) add_tuple(" and origin ", true);
  return message;
}

}  // namespace tic::ir
