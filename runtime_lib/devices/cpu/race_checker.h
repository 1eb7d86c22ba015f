// Remembers which iteration of a loop first read each scalar, and which first changed it. Code that was built
// with --debug calls it, from one iteration after another.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace tic::rt::cpu {

class RaceChecker {
 public:
  static constexpr int32_t event_count = 4;

  // `watch` of docs/bundles.md.
  int32_t watch(int32_t event, const int32_t* words, int32_t count);

 private:
  static constexpr size_t block_length = 16, max_key_words = 10;
  // A storage, an offset and indices, of which the last counts blocks.
  using Key = std::array<uint32_t, max_key_words>;
  struct Hash {
    size_t operator()(const Key& key) const noexcept;
  };
  struct Visit {
    uint32_t iteration;
    int32_t site;  // 0 if there was none
  };

  std::unordered_map<Key, std::array<std::array<Visit, 2>, block_length>, Hash> blocks_;
  uint32_t iteration_ = 0;
};

}  // namespace tic::rt::cpu
