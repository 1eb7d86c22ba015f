// Two machines play one game over a slow link, one on its CPU and one on Vulkan.
// Usage: lockstep [PICTURE.ppm]
#include <cinttypes>
#include <deque>
#include <fstream>
#include <random>

#include "peer.h"

namespace {

constexpr size_t ticks = 240;
constexpr int side = 320, gap = 8;

struct Packet {
  size_t arrival;
  tic::vec2 stick;
};

void save_side_by_side(std::array<Peer, 2>& peers, const char* path) {
  const std::array pictures{peers[0].picture(side), peers[1].picture(side)};
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << 2 * side + gap << ' ' << side << "\n255\n";
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < 2 * side + gap; ++x) {
      const int column = x % (side + gap);
      const uint32_t colour = column < side ? pictures[x / (side + gap)][y * side + column] : UINT32_MAX;
      for (int shift : {0, 8, 16}) file.put(static_cast<char>(colour >> shift));
    }
  }
  if (!file.flush()) require({TIC_SYSTEM_ERROR, std::string("cannot write ") + path});
}

}  // namespace

int main(int argc, char** argv) {
  std::array<Peer, 2> peers{Peer("cpu", 0), Peer("vulkan", 1)};
  std::array<std::deque<Packet>, 2> inboxes;
  std::array<tic::vec2, 2> sticks{};
  std::minstd_rand chance;  // NOLINT(bugprone-random-generator-seed): runs must repeat
  const auto tilt = [&] { return static_cast<float>(chance() % 3) - 1; };

  for (size_t now = 0; now < ticks + Peer::max_delay; ++now) {
    for (size_t player = 0; player < 2; ++player) {
      for (std::deque<Packet>& inbox = inboxes[player]; !inbox.empty() && inbox.front().arrival <= now;
           inbox.pop_front())
        peers[player].receive(inbox.front().stick);
      if (now >= ticks) {
        peers[player].catch_up();
        continue;
      }
      if (chance() % 16 == 0) sticks[player] = {tilt(), tilt()};
      peers[player].play(sticks[player]);
      inboxes[1 - player].push_back({now + 1 + chance() % Peer::max_delay, sticks[player]});
    }
  }

  if (argc > 1) save_side_by_side(peers, argv[1]);
  const auto [first, second] =
      std::mismatch(peers[0].hashes.begin(), peers[0].hashes.end(), peers[1].hashes.begin());
  if (first != peers[0].hashes.end()) {
    std::printf("out of step from tick %td on\n", first - peers[0].hashes.begin());
    return EXIT_FAILURE;
  }
  std::printf("in step at each of %zu ticks, after %d and %d rollbacks; the last hash is %016" PRIx64 "\n",
              ticks, peers[0].rollbacks, peers[1].rollbacks, peers[0].hashes.back());
}
