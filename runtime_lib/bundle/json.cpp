#include "bundle/json.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <sstream>

namespace tic::rt {
namespace {

// The library's destructor allocates unless a value is empty, and so would end the process when memory is
// short.
void dismantle(nlohmann::json& value, int depth = 0) {
  constexpr int deeper_than_any_manifest = 1024;
  if (!value.is_structured() || depth == deeper_than_any_manifest) return;
  for (nlohmann::json& part : value) dismantle(part, depth + 1);
  value.clear();
}

struct Document {
  ~Document() { dismantle(root); }

  nlohmann::json root;
};

}  // namespace

Json Json::parse(std::string_view text) {
  const auto document = std::make_shared<Document>();
  std::istringstream stream{std::string(text)};
  try {
    // Unlike parse(), this leaves a half-built value to us.
    stream >> document->root;
  } catch (const nlohmann::json::exception& error) {
    fail(TIC_BAD_BUNDLE, "manifest.json is not valid JSON: ", error.what());
  }
  if (char more = 0; stream >> more)
    fail(TIC_BAD_BUNDLE, "manifest.json is not valid JSON: it goes on after its end");
  return {{document, &document->root}, ""};
}

Json Json::member(const nlohmann::json& value, std::string_view key) const {
  return {{value_, &value}, concat(path_, path_.empty() ? "" : ".", key)};
}

void Json::reject_with(std::initializer_list<Piece> problem) const {
  fail(TIC_BAD_BUNDLE, "manifest.json is damaged: ", path_.empty() ? "the top level" : path_, " ",
       join(problem));
}

Json Json::operator[](const char* key) const {
  if (!has(key)) reject("has no '", key, "'");
  return member(*value_->find(key), key);
}

bool Json::has(const char* key) const {
  if (!value_->is_object()) reject("must be an object");
  return value_->contains(key);
}

bool Json::is_null() const { return value_->is_null(); }

bool Json::boolean() const {
  if (!value_->is_boolean()) reject("must be true or false");
  return value_->get<bool>();
}

const std::string& Json::text() const {
  if (!value_->is_string()) reject("must be a string");
  return value_->get_ref<const std::string&>();
}

uint64_t Json::bits() const {
  if (!value_->is_number_integer()) reject("must be an integer");
  return value_->get<uint64_t>();
}

uint64_t Json::hash() const {
  const std::string& digits = text();
  const char* end = digits.data() + digits.size();
  uint64_t value = 0;
  if (digits.size() != 16 || std::from_chars(digits.data(), end, value, 16).ptr != end)
    reject("must be 16 hex digits");
  return value;
}

int64_t Json::integer(int64_t low, int64_t high) const {
  const auto number = static_cast<int64_t>(bits());
  const bool wrapped = value_->is_number_unsigned() && number < 0;
  if (wrapped || number < low || number > high) reject("must be from ", low, " to ", high);
  return number;
}

std::vector<Json> Json::list() const {
  if (!value_->is_array()) reject("must be a list");
  std::vector<Json> items;
  items.reserve(value_->size());
  for (const nlohmann::json& item : *value_) {
    items.push_back({{value_, &item}, concat(path_, "[", items.size(), "]")});
  }
  return items;
}

std::vector<Json> Json::list(size_t length) const {
  std::vector<Json> items = list();
  if (items.size() != length) reject("must have length ", length, ", not ", items.size());
  return items;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
  if (!value_->is_object()) reject("must be an object");
  std::vector<std::pair<std::string, Json>> members;
  for (const auto& [key, value] : value_->get_ref<const nlohmann::json::object_t&>()) {
    members.emplace_back(key, member(value, key));
  }
  return members;
}

}  // namespace tic::rt
