// The host's access to sparse fields, full pools and saved states.
#include <world.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "engine.h"

namespace {

struct World {
  explicit World(const char* target)
      : bundle(unwrap(world::load_bundle())),
        instance(unwrap(world::Instance::create(device_for(target), bundle))) {}

  std::vector<int> census() {
    const auto sums = unwrap(world::census(instance).result());
    return {sums[0], sums[1], sums[2], sums[3], sums[4]};
  }

  Bundle bundle;
  world::Instance instance;
  const TicField* height = unwrap(bundle.find_field("height"));
  const TicNode* chunks = unwrap(bundle.find_node("chunks"));
};

Status finish(Status launched, world::Instance& instance) {
  return launched ? instance.wait() : std::move(launched);
}

}  // namespace

TEST_CASE("a region is written and read across blocks, and kernels see it") {
  EACH_TARGET(target);
  World w(target);
  const int64_t first[] = {-5, 3}, extents[] = {2, 3}, wider[] = {3, 3};
  const int values[] = {1, 2, 3, 4, 5, 0};
  expect_ok(w.instance.write_region(w.height, first, extents, values, sizeof values));
  CHECK(w.census() == std::vector{4, 6, 15, 0, 0});
  expect_ok(world::raise(w.instance, -3, 4, 9));
  std::vector<int> read(9, -1);
  expect_ok(w.instance.read_region(w.height, first, wider, read.data(), 36));
  CHECK(read == std::vector{1, 2, 3, 4, 5, 0, 0, 9, 0});

  std::vector<int> whole(world::height.count, -1);
  expect_ok(world::height.read(w.instance, whole));
  CHECK((whole[3 * 32 + 5] == 3 && whole[0] == 0));
  std::vector<int32_t> blocks(6);
  CHECK(unwrap(w.instance.active_cells(w.chunks, blocks.data(), 3)) == 4);
  CHECK(blocks == std::vector{0, 0, 0, 1, 1, 0});

  const int64_t outside[] = {23, 3};
  expect_error(w.instance.read_region(w.height, outside, extents, read.data(), 24), TIC_INVALID_ARGUMENT,
               "from -8 to 23");
  expect_error(w.instance.read_region(w.height, first, extents, read.data(), 20), TIC_INVALID_ARGUMENT,
               "24 bytes, not 20");
  expect_error(world::height.storage(w.instance), TIC_UNSUPPORTED, "is sparse");
  expect_error(w.bundle.find_node("chunk"), TIC_NOT_FOUND, "did you mean chunks");
}

TEST_CASE("a region of a dense field is read and written in any layout") {
  EACH_TARGET(target);
  const Bundle bundle = unwrap(effects::load_bundle());
  auto instance = unwrap(effects::Instance::create(device_for(target), bundle));
  const int64_t first = 4, extent = 2;
  const std::vector values{tic::vec2(1, 0), tic::vec2(3, 4)};
  expect_ok(
      instance.write_region(unwrap(bundle.find_field("water::flow[1]")), &first, &extent, values.data(), 16));
  CHECK(unwrap(effects::water_speed(instance, 5).result()) == 5);
  expect_ok(effects::count(instance, 6));
  int counter = 0;
  expect_ok(instance.read_region(unwrap(bundle.find_field("counter")), nullptr, nullptr, &counter, 4));
  CHECK(counter == 6);
}

TEST_CASE("a full pool is named, keeps its data and works again") {
  EACH_TARGET(target);
  World w(target);
  expect_ok(world::raise(w.instance, 23, 31, 100));
  expect_error(world::height.write(w.instance, std::vector<int>(1024, 1)), TIC_POOL_FULL, "'chunks'");
  CHECK(w.census() == std::vector{1, 1, 100, 0, 0});

  const char* full = "the pool of 'chunks' is full at its capacity of 4";
  expect_error(finish(world::flood(w.instance), w.instance), TIC_CHECK_FAILED, full);
  CHECK(unwrap(w.instance.active_cells(w.chunks)) == 4);
  CHECK(unwrap(world::at(w.instance, 23, 31).result()) == 101);

  int32_t blocks[8] = {};
  expect_ok(w.instance.active_cells(w.chunks, blocks, 4));
  expect_ok(world::sink(w.instance, 7, 7));
  expect_ok(finish(world::raise(w.instance, 23, 30, 5), w.instance));
  CHECK(unwrap(world::at(w.instance, 23, 31).result()) == 0);
  expect_ok(world::sink(w.instance, blocks[0], blocks[1]));
  expect_ok(world::sink(w.instance, blocks[2], blocks[3]));
  expect_ok(world::sink(w.instance, blocks[4], blocks[5]));
  for (int j : {0, 4, 8}) expect_ok(finish(world::raise(w.instance, 0, j, 1), w.instance));
  expect_error(world::give(w.instance, 5, 5, 1).result(), TIC_CHECK_FAILED, full);
  CHECK(w.census() == std::vector{4, 4, 8, 0, 0});
}

TEST_CASE("a damaged state is refused, and the instance is as it was") {
  World w("cpu");
  const std::string path = relocated(TIC_ENGINE_BUNDLES "/damaged.state");
  expect_ok(world::give(w.instance, 1, 1, 7));
  expect_ok(w.instance.save(path));
  expect_ok(world::raise(w.instance, 9, 9, 3));
  const std::string whole = (std::stringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
  for (size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 1;
    for (const std::string& bytes : {flipped, whole.substr(0, at)}) {
      std::ofstream(path, std::ios::binary) << bytes;
      expect_error(w.instance.load(path), TIC_BAD_STATE, "cannot load the state");
    }
  }
  CHECK(w.census() == std::vector{2, 1, 3, 1, 7});
  expect_error(w.instance.load(path + ".absent"), TIC_BAD_STATE, "cannot read");
  expect_error(w.instance.save(relocated(TIC_ENGINE_BUNDLES)), TIC_INVALID_ARGUMENT, "not a regular file");
  expect_error(w.instance.save(path + ".absent/state"), TIC_SYSTEM_ERROR, "cannot write");
}

TEST_CASE("a reload carries a sparse field's active cells into other blocks") {
  EACH_TARGET(target);
  World w(target);
  for (int j : {0, 5, 20}) expect_ok(world::raise(w.instance, 1, j, j));
  expect_ok(w.instance.reload(unwrap(Bundle::load(folder_of("retiled")))));
  CHECK(w.census() == std::vector{2, 3, 25, 0, 0});
}

TEST_CASE("a header does not match a field whose origin has moved") {
  expect_error(world::load_bundle(folder_of("moved").c_str()), TIC_BAD_BUNDLE, "'height' has changed");
}
