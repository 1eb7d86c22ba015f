#include "bundle/json.h"

#include <charconv>
#include <nlohmann/json.hpp>

namespace tic::rt {

// Takes the events of the library's parser. The library's own tree is far more code, and allocates as it is
// destroyed, which would end the process when memory is short.
class Json::Builder {
 public:
  explicit Builder(Json& holder) : open_(&holder) {}

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::boolean, value); }
  bool number_integer(int64_t value) { return add(value < 0 ? Kind::negative : Kind::natural, value); }
  bool number_unsigned(uint64_t value) { return add(Kind::natural, value); }
  bool number_float(double, const std::string&) { return add(Kind::real); }
  bool string(const std::string& text) { return add(Kind::string, 0, text); }
  bool binary(const nlohmann::json::binary_t&) { return add(Kind::null); }
  bool key(std::string& text) {
    key_.swap(text);
    return true;
  }
  bool start_object(size_t) { return open(Kind::object); }
  bool start_array(size_t) { return open(Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  static bool parse_error(size_t, const std::string&, const std::exception& error) {
    fail(TIC_BAD_BUNDLE, "manifest.json is not valid JSON: ", error.what());
  }

 private:
  bool add(Kind kind, uint64_t bits = 0, std::string_view text = {}) {
    open_->add(key_, kind, bits, text);
    return true;
  }
  bool open(Kind kind) {
    constexpr int deeper_than_any_manifest = 1024;
    if (++depth_ > deeper_than_any_manifest) fail(TIC_BAD_BUNDLE, "manifest.json is nested too deeply");
    open_ = &open_->add(key_, kind);
    return true;
  }
  bool close() {
    --depth_;
    open_ = open_->parent_;
    return true;
  }

  Json* open_;
  std::string key_;
  int depth_ = 0;
};

// Flattened, so that the library's readers of binary formats are seen to be unused.
[[gnu::flatten]] std::unique_ptr<Json> Json::parse(std::string_view text) {
  Json holder;
  holder.kind_ = Kind::list;
  Builder builder(holder);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  holder.parts_[0]->parent_ = nullptr;
  return std::move(holder.parts_[0]);
}

Json::~Json() = default;

Json& Json::add(std::string_view key, Kind kind, uint64_t bits, std::string_view text) {
  if (kind_ != Kind::list) require(Kind::object, "an object");
  Json& part = *parts_.emplace_back(std::make_unique<Json>());
  part.kind_ = kind;
  part.bits_ = bits;
  if (is_object()) part.key_ = key;
  part.text_ = text;
  part.parent_ = this;
  return part;
}

std::string Json::path() const {
  if (!parent_) return "";
  const std::string above = parent_->path();
  if (parent_->is_object()) return concat(above, above.empty() ? "" : ".", key_);
  size_t position = 0;
  while (parent_->parts_[position].get() != this) ++position;
  return concat(above, "[", position, "]");
}

void Json::reject_with(const Piece::Kind* kinds, const Piece* problem) const {
  fail(TIC_BAD_BUNDLE, damaged, parent_ ? path() : "the top level", " ", join(kinds, problem));
}

void Json::require(Kind kind, const char* noun) const {
  if (kind_ != kind) reject("must be ", noun);
}

Json* Json::find(const char* key) const {
  require(Kind::object, "an object");
  for (size_t i = parts_.size(); i-- > 0;)
    if (parts_[i]->key_ == key) return parts_[i].get();
  return nullptr;
}

Json& Json::operator[](const char* key) const {
  Json* member = find(key);
  if (!member) reject("has no '", key, "'");
  return *member;
}

bool Json::boolean() const {
  require(Kind::boolean, "true or false");
  return bits_ != 0;
}

const std::string& Json::text() const {
  require(Kind::string, "a string");
  return text_;
}

bool Json::is(const char* text) const { return this->text() == text; }

uint64_t Json::bits() const {
  if (kind_ != Kind::negative) require(Kind::natural, "an integer");
  return bits_;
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
  const bool wrapped = kind_ == Kind::natural && number < 0;
  if (wrapped || number < low || number > high) reject("must be from ", low, " to ", high);
  return number;
}

Json::Items Json::list() const {
  require(Kind::list, "a list");
  return Items(parts_);
}

Json::Items Json::list(size_t length) const {
  if (list().size() != length) reject("must have length ", length, ", not ", parts_.size());
  return Items(parts_);
}

Json::Items Json::optional_list(const char* key) const { return has(key) ? (*this)[key].list() : Items(); }

Json::Items Json::members() const {
  require(Kind::object, "an object");
  return Items(parts_);
}

}  // namespace tic::rt
