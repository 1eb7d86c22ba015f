// Snapshots, and the hash of the state.
#include "support.h"

namespace {

struct Game : Module {
  explicit Game(const Device& device = tested_device(), const char* name = "rollback")
      : Module(device, bundle_path(name), {.seed = 7}) {}

  uint64_t hash() { return unwrap(instance.state_hash()); }
  void play(int first, int last) {
    for (int turn = first; turn <= last; ++turn) expect_ok(launch("play", turn));
  }
  size_t blocks() { return unwrap(instance.active_cells(unwrap(bundle.find_node("blocks")))); }

  Snapshot snapshot;
};

uint32_t mix(uint32_t x) {
  x = (x ^ x >> 16) * 0x85ebca6b;
  x = (x ^ x >> 13) * 0xc2b2ae35;
  return x ^ x >> 16;
}

// As docs/bundles.md gives it.
uint32_t term(uint32_t half, std::string_view name, const std::vector<int>& indices, uint32_t offset,
              uint32_t word) {
  uint32_t key = half + 1;
  for (const unsigned char letter : name) key = mix(key + letter);
  for (const int index : indices) key = mix(key + index);
  return mix(mix(word) * ((key + offset * 0x9e3779b9) | 1));
}

}  // namespace

TEST_CASE_METHOD(Game, "a restored instance plays on as it did the first time", "[device]") {
  play(1, 3);
  expect_ok(instance.take(snapshot));
  const uint64_t then = hash();
  const std::vector<uint8_t> shades = read<uint8_t>("shades");
  const int shade = call<int>("shade");
  play(4, 10);
  const uint64_t later = hash();
  CHECK(later != then);
  // The pool has room for these turns only if each restore frees their blocks.
  for (int round = 0; round < 3; ++round) {
    expect_ok(instance.restore(snapshot));
    CHECK(call<int>("shade") == shade);
    CHECK(hash() == then);
    CHECK(blocks() == 3);
    CHECK(read<uint8_t>("shades") == shades);
    play(11 + round, 17 + round);
    expect_ok(instance.restore(snapshot));
    play(4, 10);
    CHECK(hash() == later);
  }
  expect_ok(instance.take(snapshot));
  play(1, 1);
  expect_ok(instance.restore(snapshot));
  CHECK(hash() == later);
}

TEST_CASE_METHOD(Game, "the hash is the same on every device and layout", "[device]") {
  Game plain(device_for("cpu"), "plain_rollback");
  for (Game* game : {static_cast<Game*>(this), &plain}) game->play(1, 6);
  CHECK(hash() == plain.hash());
  // Only one of them has a block for this.
  expect_ok(launch("mark", 50, 1, 0));
  CHECK(hash() == plain.hash());
  expect_ok(launch("mark", 50, 1, 1));
  expect_ok(plain.launch("mark", 50, 2, 1));
  CHECK(hash() != plain.hash());
}

TEST_CASE_METHOD(Game, "the hash follows its published formula", "[device]") {
  expect_ok(launch("mark", -3, 9, 77));
  uint64_t expected = 0;
  for (const uint32_t half : {0, 1})
    expected |= uint64_t{term(half, "marks", {-3, 9}, 0, 77) + term(half, "(random)", {}, 0, 7)} << 32 * half;
  CHECK(hash() == expected);
}

TEST_CASE_METHOD(Game, "a snapshot brings its settings, and outlives its instance", "[device]") {
  play(1, 2);
  expect_ok(instance.take(snapshot));
  play(3, 4);
  const uint64_t later = hash();
  const char* changed = GENERATE("pace", "width");
  instance = unwrap(Instance::create_with(tested_device(), bundle, {setting(changed, 9)}));
  play(5, 5);
  expect_ok(instance.restore(snapshot));
  CHECK(instance.fields()[0]->shape[0] == 5);
  CHECK(unwrap(instance.setting("pace")).integer == 1);
  play(3, 4);
  CHECK(hash() == later);

  const size_t size = snapshot.size();
  expect_ok(instance.resize({setting("width", 900)}));
  expect_ok(instance.take(snapshot));
  CHECK(snapshot.size() > size + 10000);
  expect_ok(instance.restore(snapshot));
  snapshot = {};
  CHECK(hash() == later);
}

TEST_CASE_METHOD(Game, "a restore hides no failure and no line, and brings none back", "[device]") {
  expect_ok(instance.take(snapshot));
  Status status = launch("complain");
  Snapshot failing;
  expect_ok(instance.take(failing));
  expect_ok(instance.restore(snapshot));
  expect_error(status ? instance.wait() : status, TIC_CHECK_FAILED, "the pace is 1");
  expect_ok(instance.restore(failing));
  expect_ok(run("play", 1));
  CHECK(lines == std::vector<std::string>{"about to fail"});
}

TEST_CASE_METHOD(Game, "a snapshot of another device or bundle is refused") {
  const Device other = unwrap(Device::create("cpu"));
  expect_ok(instance.take(snapshot));
  expect_error(unwrap(Instance::create(other, bundle)).restore(snapshot), TIC_INVALID_ARGUMENT,
               "another device");
  expect_error(Game().instance.restore(snapshot), TIC_INVALID_ARGUMENT, "another bundle");
  expect_error(instance.restore({}), TIC_INVALID_ARGUMENT, "'snapshot' is null");
  expect_error(Module("answer").instance.state_hash(), TIC_UNSUPPORTED, "--state-hash");
}
