#include "devices/cpu/race_checker.h"

#include <algorithm>
#include <string_view>

namespace tic::rt::cpu {
namespace {

enum Event : uint8_t { loop, iteration, read, write };

// About 1 GiB. Scalars that a loop comes to after that many are not watched.
constexpr size_t max_blocks = size_t{3} << 20;

}  // namespace

size_t RaceChecker::Hash::operator()(const Key& key) const noexcept {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(key.data()), sizeof key});
}

int32_t RaceChecker::watch(int32_t event, const int32_t* words, int32_t count) {
  if (event == loop) blocks_.clear();
  if (event == iteration) ++iteration_;
  if ((event != read && event != write) || count < 2 || count > int32_t{max_key_words} + 1) return 0;
  Key key{};
  std::copy(words + 1, words + count, key.begin());
  const uint32_t within = key[count - 2] % block_length;
  key[count - 2] /= block_length;
  if (blocks_.size() == max_blocks && !blocks_.contains(key)) return 0;
  std::array<Visit, 2>& visits = blocks_[key][within];
  if (Visit& own = visits[event - read]; own.site == 0) own = {iteration_, words[0]};
  const Visit& other = visits[write - event];
  return other.iteration != iteration_ ? other.site : 0;
}

}  // namespace tic::rt::cpu
