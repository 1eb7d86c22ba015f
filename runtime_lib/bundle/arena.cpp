#include "bundle/arena.h"

#include <string>

namespace tic::rt {

Arena::~Arena() {
  for (const Entry& entry : entries_) entry.destroy(entry.object);
}

Arena::Entry& Arena::add_entry(void (*destroy)(void*)) {
  return entries_.emplace_back(Entry{nullptr, destroy});
}

void* Arena::make_room(size_t pointers) {
  Entry& entry = add_entry([](void* room) { operator delete(room); });
  return entry.object = operator new(pointers * sizeof(void*));
}

const char* Arena::keep(std::string_view text) { return make<std::string>().assign(text).c_str(); }

}  // namespace tic::rt
