// Formulas as the manifest's straight-line plans: the `sizes` of the top level and of a target, and a
// kernel's `setup`.
#pragma once

#include <nlohmann/json.hpp>

#include "ir/ir.h"

namespace tic::compiler {

using Json = nlohmann::ordered_json;

class SizeWriter {
 public:
  // A setup takes what does not follow from the launch's arguments out of its target's `sizes`.
  explicit SizeWriter(SizeWriter* target_sizes = nullptr) : target_sizes(target_sizes) {}

  // A number, or the register that holds it.
  Json operator()(const ir::Size& size);
  Json operator()(const ir::Sizes& sizes);
  Json address(int buffer, const ir::Size& offset);

  void require(const ir::Size& condition, const std::string& text);
  void pass(const ir::Setup::Passed& passed);
  void reserve(const ir::Setup::Reserved& reserved);

  // Adds nothing if there are no steps.
  void add_to(Json& owner, const char* key) const;

 private:
  int register_of(const ir::Size& size);
  Json step_for(const ir::Size& size);

  SizeWriter* target_sizes;
  std::map<std::tuple<const ir::Formula*, ir::Type, uint64_t>, int> registers;
  Json steps = Json::array();
};

}  // namespace tic::compiler
