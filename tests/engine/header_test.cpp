// The C++ half of generated headers, and embedded bundles.
#include <awkward.h>

#include <fstream>

#include "engine.h"

TEST_CASE("structs, enums, arrays and textures pass through typed calls") {
  EACH_TARGET(target);
  effects::Instance instance = effects_on(device_for(target));

  const effects::Particle given{.tag = 7,
                                .position = tic::vec3(1, 2, 3),
                                .mass = 4,
                                .history = {{}, {0, 0, 41}},
                                .spin = tic::mat2(5, 6, 7, 8)};
  const effects::Particle returned = unwrap(effects::spawn(instance, 3, given, effects::Mode::on).result());
  std::array<effects::Particle, effects::particles.count> stored{};
  expect_ok(effects::particles.read(instance, stored));
  for (const effects::Particle& particle : {returned, stored[3]}) {
    CHECK((particle.tag == 7 && particle.position == given.position && particle.mass == 4 &&
           particle.spin == given.spin));
    CHECK((static_cast<int>(particle.mode) == 200 && particle.history[1][2] == 42));
  }

  std::vector<float> scaled(3);
  expect_ok(effects::scale(instance, std::vector<float>{1, 2, 3}, scaled, 2));
  int cells[2][3] = {};
  expect_ok(effects::number(instance, {cells[0], 2, 3}));
  std::vector<Texel> image(6, Texel(55));
  expect_ok(effects::invert(instance, {image.data(), 3, 2}));
  expect_ok(instance.wait());
  CHECK(scaled == std::vector<float>{2, 4, 6});
  CHECK(cells[1][2] == 12);
  expect_inverted(image.data());

  const Buffer buffer = unwrap(Buffer::create(device_for(target), 3 * sizeof(float), scaled.data()));
  expect_ok(effects::scale(instance, {buffer, 1}, ArrayView<float, 1>(buffer, 1).at_offset(8), 10));
  CHECK(contents<float>(buffer) == std::vector<float>{2, 4, 20});
}

TEST_CASE("field handles read, write and say where the field lies") {
  effects::Instance instance = effects_on(device_for("cpu"));
  static_assert(effects::heights.shape[1] == 16 && effects::heights.count == 64);
  expect_ok(effects::counter.set(instance, 40));
  CHECK(unwrap(effects::count(instance, 2).result()) == 42);
  CHECK(unwrap(effects::counter.get(instance)) == 42);
  expect_error(effects::water_flow_1.write(instance, std::vector<tic::vec2>(19)), TIC_INVALID_ARGUMENT,
               "160 bytes, not 152");

  std::vector<tic::vec2> flow(20);
  flow[5] = tic::vec2(3, 4);
  expect_ok(effects::water_flow_1.write(instance, flow));
  CHECK(unwrap(effects::water_speed(instance, 5).result()) == 5);
  const TicFieldStorage& storage = *unwrap(effects::water_flow_1.storage(instance));
  REQUIRE(storage.planes > 0);
  const auto* planes = std::bit_cast<const float*>(storage.buffer + storage.offset);
  CHECK(planes[5 * storage.strides[0] + storage.planes] == 4);
}

TEST_CASE("a field's storage can be an array of another instance, but not of its own") {
  effects::Instance owner = effects_on(device_for("cpu")), other = effects_on(device_for("cpu"));
  const TicFieldStorage& storage = *unwrap(effects::heights.storage(owner));
  auto* heights = std::bit_cast<float*>(storage.buffer + storage.offset);
  const float ones[] = {1, 1};
  expect_error(effects::scale(owner, ones, {heights + 1, 2}, 3), TIC_INVALID_ARGUMENT, "own field 'heights'");
  expect_ok(effects::scale(other, ones, {heights + 1, 2}, 3));
  CHECK(heights[2] == 3);
}

TEST_CASE("a result that a later launch has replaced is refused") {
  effects::Instance instance = effects_on(device_for("cpu"));
  const auto earlier = effects::count(instance, 1), later = effects::count(instance, 10);
  expect_error(earlier.result(), TIC_INVALID_ARGUMENT, "a later launch has replaced");
  CHECK(unwrap(later.result()) == 11);
}

TEST_CASE("two embedded bundles with a kernel of one name stay apart") {
  effects::Instance first = effects_on(device_for("cpu"));
  auto second = unwrap(awkward::Instance::create(device_for("cpu"), unwrap(awkward::load_bundle())));
  CHECK(unwrap(effects::count(first, 5).result()) == 5);
  CHECK(unwrap(awkward::count(second, 1, 2, 3, 4).result()) == 321);
}

TEST_CASE("a bundle that does not match its header is refused") {
  expect_ok(effects::load_bundle(folder_of("edit1")));
  expect_error(effects::load_bundle(folder_of("edit2")), TIC_BAD_BUNDLE, "field 'heights' has changed");
  expect_error(awkward::load_bundle(folder_of("effects")), TIC_BAD_BUNDLE, "kernel 'count' has changed");

  auto unchecked = unwrap(effects::Instance::create(device_for("cpu"), unwrap(awkward::load_bundle())));
  expect_error(effects::draw(unchecked).result(), TIC_BAD_BUNDLE, "kernel 'draw' is gone");
  effects::Instance empty;
  expect_error(effects::raise_all(empty, 1), TIC_INVALID_ARGUMENT, "'instance' is null");
  expect_error(effects::counter.get(empty), TIC_INVALID_ARGUMENT, "'instance' is null");
}

TEST_CASE("a bundle loads from files in memory, which are checked like those of a folder") {
  std::map<std::string, std::string> archive;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_of("effects"))) {
    if (!entry.is_regular_file() || entry.path().extension() == ".o") continue;
    std::ifstream file(entry.path(), std::ios::binary);
    archive[relative(entry.path(), folder_of("effects"))] = {std::istreambuf_iterator<char>(file), {}};
  }
  auto load = [&] {
    std::vector<TicFile> files;
    files.reserve(archive.size());
    for (const auto& [name, bytes] : archive) files.push_back({name.c_str(), bytes.data(), bytes.size()});
    const TicEmbeddedBundle embedded{files.data(), files.size()};
    return Bundle::load(TicBundleDesc{.embedded = &embedded});
  };
  {
    auto instance = unwrap(effects::Instance::create(device_for("cpu"), unwrap(load())));
    CHECK(unwrap(effects::count(instance, 3).result()) == 3);
  }
  archive["manifest.json"].replace(archive["manifest.json"].find("x86_64-linux"), 12, "aarch64-linux");
  expect_error(load(), TIC_BAD_BUNDLE, "manifest.json does not match its hash");
  archive["manifest.json"].replace(archive["manifest.json"].find("hash"), 4, "note");
  expect_error(Instance::create(device_for("cpu"), unwrap(load())), TIC_UNSUPPORTED,
               "CPU code for aarch64-linux");
  archive["vulkan/0.spv"][40] ^= 1;
  expect_error(load(), TIC_BAD_BUNDLE, "vulkan/0.spv does not match");
  archive.erase("vulkan/0.spv");
  expect_error(load(), TIC_BAD_BUNDLE, "is not one of the bundle's files");
  archive.erase("manifest.json");
  expect_error(load(), TIC_BAD_BUNDLE, "no manifest.json");
}
