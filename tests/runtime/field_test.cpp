// Reading and writing dense fields.
#include <cstring>
#include <nlohmann/json.hpp>
#include <numeric>
#include <random>
#include <utility>

#include "support.h"

namespace {

using Bytes = std::vector<uint8_t>;
using Sizes = std::vector<size_t>;

struct Level {
  Sizes extents, strides;
};

struct Layout {
  const char* name;
  json type;
  Sizes shape;
  size_t planes;
  std::vector<Level> levels;
};

constexpr size_t buffer_size = 1 << 15, field_offset = 24;

json vector_type(const std::string& scalar, size_t size, size_t count) {
  return {{"kind", "vector"},
          {"name", "vec"},
          {"size", size * count},
          {"count", count},
          {"element", scalar_type(scalar, size)}};
}

// struct { u8 a; double b; i16 c; }, which has padding.
json mixed_type() {
  auto member = [](size_t offset, const json& type) {
    return json{{"name", "m"}, {"offset", offset}, {"type", type}};
  };
  return {{"kind", "struct"},
          {"name", "Mixed"},
          {"size", 24},
          {"members",
           {member(0, scalar_type("u8", 1)), member(8, scalar_type("f64", 8)),
            member(16, scalar_type("i16", 2))}}};
}

std::vector<Layout> layouts() {
  const json byte = scalar_type("u8", 1), word = scalar_type("f32", 4), vec3 = vector_type("f32", 4, 3);
  return {
      {"one value", vec3, {}, 0, {}},
      {"one value in planes", vec3, {}, 5, {}},
      {"packed", vec3, {5, 7}, 0, {{{5, 7}, {84, 12}}}},
      {"packed bytes", byte, {1001}, 0, {{{1001}, {1}}}},
      {"packed in two levels", word, {12}, 0, {{{3}, {16}}, {{4}, {4}}}},
      {"padded rows", word, {5, 7}, 0, {{{5, 7}, {64, 4}}}},
      {"column-major", scalar_type("f64", 8), {5, 7}, 0, {{{1, 7}, {0, 40}}, {{5, 1}, {8, 0}}}},
      {"interleaved bytes", byte, {9, 3}, 0, {{{9, 3}, {9, 3}}}},
      {"interleaved structs", mixed_type(), {11}, 0, {{{11}, {32}}}},
      {"interleaved vec4", vector_type("f32", 4, 4), {11}, 0, {{{11}, {20}}}},
      {"tiles", vec3, {6, 20}, 0, {{{2, 4}, {720, 180}}, {{3, 5}, {60, 12}}}},
      {"three levels of three axes",
       scalar_type("i16", 2),
       {4, 6, 4},
       0,
       {{{2, 1, 2}, {96, 0, 48}}, {{1, 3, 1}, {0, 16, 0}}, {{2, 2, 2}, {8, 4, 2}}}},
      {"tiles that overhang the shape", word, {5, 18}, 0, {{{2, 4}, {240, 60}}, {{3, 5}, {20, 4}}}},
      {"planes", vec3, {23, 29}, 667, {{{23, 29}, {29, 1}}}},
      {"padded planes", vec3, {23, 29}, 750, {{{23, 29}, {32, 1}}}},
      {"one plane", word, {40}, 48, {{{40}, {1}}}},
      {"planes of mixed sizes", mixed_type(), {300}, 300, {{{300}, {1}}}},
      {"blocks of planes", vec3, {48}, 16, {{{3}, {192}}, {{16}, {1}}}},
      {"blocks of planes that overhang", vector_type("f16", 2, 2), {41}, 16, {{{3}, {64}}, {{16}, {1}}}},
  };
}

// Gives the bundle a field with `layout`, and a field of bytes that shows its whole buffer.
void add_fields(json& manifest, const std::string& target, const Layout& layout) {
  manifest["targets"] = {{target, manifest["targets"][target]}};
  json& section = manifest["targets"][target];
  auto add = [&](const std::string& name, const Layout& field, size_t offset) {
    json levels = json::array();
    for (const Level& level : field.levels)
      levels.push_back({{"extents", level.extents}, {"strides", level.strides}});
    manifest["fields"].push_back({{"name", name},
                                  {"signature", std::string(16, '0')},
                                  {"type", field.type},
                                  {"shape", field.shape},
                                  {"origin", std::vector(field.shape.size(), -2)}});
    section["fields"].push_back({{"buffer", section["buffers"].size()},
                                 {"offset", offset},
                                 {"planes", field.planes},
                                 {"levels", levels}});
  };
  add("placed", layout, field_offset);
  add("raw", {"", scalar_type("u8", 1), {buffer_size}, 0, {{{buffer_size}, {1}}}}, 0);
  section["buffers"].push_back(buffer_size);
}

// The formula of docs/bundles.md, for a scalar of `s` bytes at offset `b` in the `element`th element.
size_t address(const Layout& layout, size_t element, size_t b, size_t s) {
  size_t outer = 0, last = 0;
  for (size_t axis = layout.shape.size(); axis-- > 0;) {
    size_t index = element % layout.shape[axis];
    element /= layout.shape[axis];
    for (size_t level = layout.levels.size(); level-- > 0;) {
      const size_t digit = index % layout.levels[level].extents[axis];
      index /= layout.levels[level].extents[axis];
      (level + 1 == layout.levels.size() ? last : outer) += digit * layout.levels[level].strides[axis];
    }
  }
  return field_offset + outer + (layout.planes == 0 ? last + b : last * s + b * layout.planes);
}

Bytes noise(size_t size, unsigned seed) {
  std::minstd_rand random(seed);
  Bytes bytes(size);
  for (uint8_t& byte : bytes) byte = random() >> 8;
  return bytes;
}

std::vector<int> pattern_for(const TicField& field) {
  std::vector<int> values(field.size / sizeof(int));
  std::iota(values.begin(), values.end(), 7);
  return values;
}

}  // namespace

TEST_CASE("fields are copied by the documented address formula, and their gaps are left alone", "[device]") {
  const Layout layout = GENERATE(from_range(layouts()));
  CAPTURE(layout.name);
  ScratchBundle scratch("answer");
  scratch.edit([&](json& manifest) { add_fields(manifest, tested_target(), layout); });
  Module module(tested_device(), scratch.path());
  const TicField& field = *module.field("placed");

  // The whole field, and then boxes, each axis of which is whole, a run or one index.
  std::minstd_rand random(3);  // NOLINT(bugprone-random-generator-seed): runs must repeat
  for (int trial = 0; trial < 8; ++trial) {
    std::vector<int64_t> first, extents;
    std::vector<size_t> elements{0};
    for (const size_t extent : layout.shape) {
      const size_t kind = trial == 0 ? 0 : random() % 3, low = kind == 0 ? 0 : random() % extent;
      const size_t count = kind == 0 ? extent : kind == 1 ? 1 + random() % (extent - low) : 1;
      first.push_back(static_cast<int64_t>(low) + field.origin[0]);
      extents.push_back(static_cast<int64_t>(count));
      for (const size_t outer : std::exchange(elements, {}))
        for (size_t i = low; i < low + count; ++i) elements.push_back(outer * extent + i);
    }
    CAPTURE(first, extents);
    const size_t size = elements.size() * field.type->size;
    const Bytes before = noise(buffer_size, 1), written = noise(size, 2);
    Bytes expected_read(size), expected_after = before, read(size, 1);
    for (size_t i = 0; i < elements.size(); ++i) {
      auto expect = [&](size_t b, size_t s) {
        const size_t packed = i * field.type->size + b, placed = address(layout, elements[i], b, s);
        std::memcpy(&expected_read[packed], &before[placed], s);
        std::memcpy(&expected_after[placed], &written[packed], s);
      };
      if (layout.planes == 0) expect(0, field.type->size);
      for (const ScalarSlot& slot : scalars(*field.type)) expect(slot.offset, tic_scalar_size(slot.scalar));
    }
    module.write("raw", before);
    if (trial == 0) {
      read = module.read<uint8_t>("placed");
      module.write("placed", written);
    } else {
      expect_ok(module.instance.read_region(&field, first.data(), extents.data(), read.data(), size));
      expect_ok(module.instance.write_region(&field, first.data(), extents.data(), written.data(), size));
    }
    CHECK((read == expected_read));
    CHECK((module.read<uint8_t>("raw") == expected_after));
  }
}

TEST_CASE("the host and the kernels agree on where a field's elements are", "[device]") {
  Module module("layouts");
  REQUIRE(module.bundle.fields().size() == 10);
  CHECK(module.field("shifted")->origin[0] == -2);
  SECTION("reading") {
    expect_ok(module.launch("fill"));
    for (const TicField* field : module.bundle.fields()) {
      CAPTURE(field->name);
      CHECK(module.read<int>(field->name) == pattern_for(*field));
    }
  }
  SECTION("writing") {
    for (const TicField* field : module.bundle.fields()) {
      CAPTURE(field->name);
      CHECK(module.read<int>(field->name) == std::vector<int>(field->size / sizeof(int)));
      expect_error(module.run("verify"), TIC_CHECK_FAILED, "0 is not");
      module.write(field->name, pattern_for(*field));
    }
    expect_ok(module.run("verify"));
  }
}

TEST_CASE("a field of the wrong size or bundle is refused", "[device]") {
  Module module("layouts");
  const Module other("layouts");
  int values[2] = {};
  expect_error(module.instance.read_field(module.field("line"), values, 8), TIC_INVALID_ARGUMENT,
               "field 'line' has 4004 bytes, not 8");
  expect_error(module.instance.write_field(module.field("single"), values, 8), TIC_INVALID_ARGUMENT,
               "has 4 bytes, not 8");
  expect_error(module.instance.read_field(other.field("single"), values, 4), TIC_INVALID_ARGUMENT,
               "another bundle");
}
