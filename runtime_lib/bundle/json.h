// Checked access to the manifest. Whatever is missing, mistyped or out of range fails with TIC_BAD_BUNDLE
// and the value's path. It also keeps the JSON library, which is slow to compile, in one source file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "error.h"

namespace tic::rt {

// Values are handed out by reference, so that reading one leaves nothing to clean up. That keeps the readers'
// code small.
class Json {
 public:
  enum class Kind : uint8_t { null, boolean, natural, negative, real, string, list, object };

  class Items {
   public:
    struct Iterator {
      Json& operator*() const { return **at; }
      void operator++() { ++at; }
      bool operator==(const Iterator&) const = default;

      const std::unique_ptr<Json>* at;
    };

    explicit Items(std::span<const std::unique_ptr<Json>> items = {}) : items_(items) {}

    Iterator begin() const { return {items_.data()}; }
    Iterator end() const { return {items_.data() + items_.size()}; }
    size_t size() const { return items_.size(); }
    Json& operator[](size_t index) const { return *items_[index]; }

   private:
    std::span<const std::unique_ptr<Json>> items_;
  };

  static std::unique_ptr<Json> parse(std::string_view text);
  Json() = default;
  ~Json();

  Json& operator[](const char* key) const;
  bool has(const char* key) const { return find(key) != nullptr; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_object() const { return kind_ == Kind::object; }
  // Of an object's member.
  const std::string& key() const { return key_; }

  bool boolean() const;
  const std::string& text() const;
  bool is(const char* text) const;
  int64_t integer(int64_t low, int64_t high) const;
  // Any 64 bits, written signed or unsigned.
  uint64_t bits() const;
  // 16 hex digits in a string.
  uint64_t hash() const;
  // A size or an offset.
  size_t size(size_t most = max_size) const { return integer(0, static_cast<int64_t>(most)); }
  // A position in a list of `count` things.
  size_t index(size_t count) const { return integer(0, static_cast<int64_t>(count) - 1); }

  Items list() const;
  Items list(size_t length) const;
  // Empty if the key is missing.
  Items optional_list(const char* key) const;
  Items members() const;

  // Appends to a list, or gives an object a member that hides any other with that key. It invalidates this
  // value's Items.
  Json& add(std::string_view key, Kind kind, uint64_t bits = 0, std::string_view text = {});

  // What the message of each failure starts with.
  static constexpr std::string_view damaged = "manifest.json is damaged: ";
  template <class... Parts>
  [[noreturn, gnu::always_inline]] void reject(const Parts&... problem) const {
    const Piece pieces[] = {Piece(problem)...};
    reject_with(kinds_of<Parts...>, pieces);
  }

  // Beyond any machine's memory, and far enough below 2^64 that sums of a few sizes cannot overflow.
  static constexpr size_t max_size = size_t{1} << 56;

 private:
  class Builder;

  Json* find(const char* key) const;
  void require(Kind kind, const char* noun) const;
  std::string path() const;
  [[noreturn]] void reject_with(const Piece::Kind* kinds, const Piece* problem) const;

  Kind kind_ = Kind::null;
  uint64_t bits_ = 0;
  std::string key_, text_;
  Json* parent_ = nullptr;
  std::vector<std::unique_ptr<Json>> parts_;
};

}  // namespace tic::rt
