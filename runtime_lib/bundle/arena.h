#pragma once

#include <string_view>
#include <vector>

namespace tic::rt {

// One of reflection's lists, as it is filled.
template <class T>
class Pointers {
 public:
  explicit Pointers(const T** room) : items_(room) {}

  void push_back(const T* item) { items_[size_++] = item; }
  const T* const* data() const { return items_; }
  size_t size() const { return size_; }

 private:
  const T** items_;
  size_t size_ = 0;
};

// Owns what the C structs point to.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  ~Arena();

  template <class T>
  T& make() {
    Entry& entry = add_entry([](void* object) { delete static_cast<T*>(object); });
    return *static_cast<T*>(entry.object = new T());
  }
  // Empty, with room for `capacity`.
  template <class T>
  Pointers<T> make_pointers(size_t capacity) {
    return Pointers<T>(static_cast<const T**>(make_room(capacity)));
  }
  const char* keep(std::string_view text);

 private:
  struct Entry {
    void* object;
    void (*destroy)(void*);
  };

  Entry& add_entry(void (*destroy)(void*));
  void* make_room(size_t pointers);

  std::vector<Entry> entries_;
};

}  // namespace tic::rt
