// One player's machine. It never waits for the other's input: it guesses, and goes back when a guess was
// wrong.
#pragma once

#include <arena.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(const tic::runtime::Status& status) {
  if (status) return;
  std::fprintf(stderr, "error: %s\n", status.message().c_str());
  std::exit(EXIT_FAILURE);
}

template <class T>
T value_of(tic::runtime::Result<T> result) {
  require(result);
  return *std::move(result);
}

class Peer {
 public:
  // An input may come so many ticks late.
  static constexpr size_t max_delay = 8;

  Peer(const char* target, int player)
      : player(player),
        instance(value_of(arena::Instance::create(value_of(tic::runtime::Device::create(target)),
                                                  value_of(arena::load_bundle())))) {
    require(arena::init(instance));
  }

  void play(tic::vec2 stick) {
    own.push_back(stick);
    catch_up();
  }

  // The other's inputs come in order.
  void receive(tic::vec2 stick) { received.push_back(stick); }

  void catch_up() {
    size_t right = 0;
    while (right < assumed.size() && assumed[right] == other_at(right)) ++right;
    if (right < assumed.size()) {
      require(instance.restore(before(right)));
      ++rollbacks;
    }
    assumed.resize(right);
    hashes.resize(right);
    while (assumed.size() < own.size()) run_tick(assumed.size());
  }

  std::vector<uint32_t> picture(int side) {
    std::vector<uint32_t> pixels(static_cast<size_t>(side) * side);
    require(arena::draw(instance, {pixels.data(), side, side}));
    require(instance.wait());
    return pixels;
  }

  std::vector<uint64_t> hashes;  // after each tick; final once the other's input for it has come
  int rollbacks = 0;

 private:
  // The guess is that the stick stays where it last was.
  tic::vec2 other_at(size_t tick) const {
    return received.empty() ? tic::vec2(0) : received[std::min(tick, received.size() - 1)];
  }

  tic::runtime::Snapshot& before(size_t tick) { return snapshots[tick % snapshots.size()]; }

  void run_tick(size_t tick) {
    require(instance.take(before(tick)));
    const tic::vec2 other = assumed.emplace_back(other_at(tick));
    require(player == 0 ? arena::tick(instance, own[tick], other) : arena::tick(instance, other, own[tick]));
    hashes.push_back(value_of(instance.state_hash()));
  }

  int player;
  arena::Instance instance;
  std::array<tic::runtime::Snapshot, max_delay + 1> snapshots;
  std::vector<tic::vec2> own, received, assumed;  // by tick; the last is what each was run with
};
