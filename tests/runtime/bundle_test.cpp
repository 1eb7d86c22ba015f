// Loading, reflection and damaged bundles.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "support.h"

namespace {

// Replaces a file and its hash, as a faulty compiler would.
void forge(ScratchBundle& scratch, const std::string& file, const std::string& contents) {
  scratch.write(file, contents);
  char hash[17];
  std::snprintf(hash, sizeof hash, "%016jx", uintmax_t{XXH3_64bits(contents.data(), contents.size())});
  scratch.edit([&](json& manifest) { manifest["files"][file] = hash; });
}

}  // namespace

TEST_CASE("a bundle describes its targets, kernels and fields") {
  const Bundle bundle = unwrap(Bundle::load(bundle_path("launches")));
  CHECK(bundle.info().name == std::string("launches"));
  CHECK(bundle.info().compiler == std::string("tic ") + tic_version());
  std::string targets;
  for (const TicTarget* target : bundle.targets()) targets += target->name + std::string(" ");
  REQUIRE(targets == "cpu vulkan opengl cuda gles ");
  const TicTarget &cpu = *bundle.targets()[0], &vulkan = *bundle.targets()[1];
  CHECK(cpu.variant_count == 3);
  CHECK(cpu.memory >= 5000 * sizeof(int));
  CHECK(vulkan.capability_count == 0);

  const TicKernel& copy = *unwrap(bundle.find_kernel("copy"));
  CHECK(bundle.kernels()[copy.index] == &copy);
  CHECK(copy.file == std::string("launches.tk"));
  CHECK(copy.result == nullptr);
  REQUIRE(copy.parameter_count == 2);
  CHECK(copy.parameters[0]->name == std::string("to"));
  CHECK(copy.parameters[0]->kind == TIC_PARAMETER_ARRAY);
  CHECK(copy.parameters[0]->rank == 1);
  CHECK(copy.parameters[0]->writable);
  CHECK_FALSE(copy.parameters[1]->writable);
  CHECK(cpu.kernels[copy.index]->task_count == 1);
  CHECK_FALSE(vulkan.kernels[copy.index]->reads_back);
  CHECK(vulkan.kernels[unwrap(bundle.find_kernel("grow_until"))->index]->reads_back);

  const TicField& stress = *unwrap(bundle.find_field("fluid::stress"));
  CHECK(std::vector(stress.shape, stress.shape + stress.rank) == std::vector<int64_t>{3, 4});
  CHECK(stress.size == 3 * 4 * 16);
  CHECK(stress.type->kind == TIC_TYPE_MATRIX);
  CHECK(stress.type->rows == 2);
  CHECK(stress.type->scalar == TIC_F32);
}

TEST_CASE("a bundle lists the capabilities that it needs, and targets that have no device") {
  const Bundle wide = unwrap(Bundle::load(bundle_path("wide")));
  const TicTarget& vulkan = *wide.targets()[1];
  CHECK_THAT(std::vector<std::string>(vulkan.capabilities, vulkan.capabilities + vulkan.capability_count),
             Catch::UnorderedEquals(std::vector<std::string>{"float64", "int64"}));
  const Bundle exported = unwrap(Bundle::load(bundle_path("exported_answer")));
  REQUIRE(exported.targets().size() == 2);
  CHECK(exported.targets()[0]->name == std::string("hlsl"));
  CHECK(exported.targets()[1]->name == std::string("msl"));
  CHECK(exported.targets()[1]->kernels[0]->task_count == 1);
}

TEST_CASE("a struct flattens into scalars at the host's offsets") {
  const Bundle bundle = unwrap(Bundle::load(bundle_path("launches")));
  const TicType& body = *unwrap(bundle.find_kernel("move"))->result;
  CHECK(body.size == 20);
  CHECK(body.alignment == 4);
  CHECK(body.scalar == TIC_SCALAR_NONE);
  REQUIRE(members(body).size() == 3);
  CHECK(members(body)[1]->name == std::string("position"));
  CHECK(members(body)[2]->type->kind == TIC_TYPE_ARRAY);
  std::string listed;
  for (const ScalarSlot& slot : scalars(body)) {
    listed += tic_scalar_name(slot.scalar) + ("@" + std::to_string(slot.offset)) + " ";
  }
  CHECK(listed == "u8@0 f32@4 f32@8 i16@12 i16@14 i16@16 ");
  CHECK(tic_type_scalar(&body, 6, nullptr) == TIC_SCALAR_NONE);
}

TEST_CASE("a failed look-up suggests near names") {
  const Bundle bundle = unwrap(Bundle::load(bundle_path("launches")));
  expect_error(bundle.find_kernel("scael"), TIC_NOT_FOUND, "no kernel named 'scael'; did you mean scale?");
  expect_error(bundle.find_field("stress"), TIC_NOT_FOUND, "did you mean fluid::stress?");
  expect_error(bundle.find_field("temperature"), TIC_NOT_FOUND, "its fields: counter, cells, fluid::stress");
}

TEST_CASE("a damaged bundle is refused with the cause") {
  ScratchBundle scratch("launches");
  expect_ok(Bundle::load(scratch.path()));
  std::string cause;
  auto set = [&](const char* pointer, const json& value) {
    scratch.edit([&](json& manifest) { manifest[json::json_pointer(pointer)] = value; });
  };
  SECTION("no manifest") {
    std::filesystem::remove(scratch.path() + "/manifest.json");
    cause = scratch.path() + "': cannot read manifest.json";
  }
  SECTION("a cut manifest") {
    scratch.write("manifest.json", scratch.read("manifest.json").substr(0, 500));
    cause = "not valid JSON";
  }
  SECTION("a newer format") {
    scratch.write("manifest.json", R"({"format_version": 3})");
    cause = "format_version is 3";
  }
  SECTION("a missing file") {
    std::filesystem::remove(scratch.path() + "/vulkan/0.spv");
    cause = "cannot read vulkan/0.spv";
  }
  SECTION("one changed bit") {
    std::string library = scratch.read("cpu/kernels.so");
    library[library.size() / 2] ^= 1;
    scratch.write("cpu/kernels.so", library);
    cause = "cpu/kernels.so does not match its hash";
  }
  SECTION("one changed digit in the manifest") {
    std::string text = scratch.read("manifest.json");
    text.at(text.find("\"line\": ") + 8) = '9';
    scratch.write("manifest.json", text);
    cause = "manifest.json does not match its hash";
  }
  SECTION("a file outside the folder") {
    set("/files/cpu~1..~1..~1other", "0123456789abcdef");
    cause = "outside the bundle";
  }
  SECTION("code that has no hash") {
    scratch.edit([](json& manifest) { manifest["files"].erase("cpu/kernels.so"); });
    cause = "targets.cpu.library is not one of the bundle's files";
  }
  SECTION("a field outside its buffer") {
    set("/targets/cpu/fields/1/offset", 1 << 30);
    cause = "puts 'cells' outside its buffer";
  }
  SECTION("a shape larger than its layout") {
    set("/fields/1/shape/0", 50000);
    cause = "does not match the shape of 'cells'";
  }
  SECTION("a control word outside its buffer") {
    set("/targets/vulkan/control/fault/offset", 1 << 30);
    cause = "control.fault lies outside buffer ";
  }
  SECTION("a parameter outside the block") {
    set("/kernels/1/argument_size", 4);
    cause = "lies outside the argument block";
  }
  SECTION("a type of the wrong size") {
    set("/fields/2/type/rows", 3);
    cause = "fields[2].type.size is not the size of the elements";
  }
  SECTION("an unknown texture format") {
    set("/fields/1/format", "bgr5");
    cause = "fields[1].format is not a texture format";
  }
  SECTION("a texture format that is not its element's") {
    set("/fields/1/format", "rgba8");
    cause = "fields[1].type is not a texel of rgba8";
  }
  SECTION("a kernel without code") {
    scratch.edit([](json& manifest) { manifest["targets"]["cpu"]["kernels"].erase(0); });
    cause = "targets.cpu.kernels must have length";
  }
  SECTION("a type nested without end") {
    json type = scalar_type("i32", 4);
    for (int i = 0; i < 200; ++i)
      type = {{"kind", "array"}, {"name", ""}, {"size", 4}, {"count", 1}, {"element", type}};
    set("/fields/0/type", type);
    cause = "nested too deeply";
  }
  expect_error(Bundle::load(scratch.path()), TIC_BAD_BUNDLE, cause);
}

TEST_CASE("no single wrong value in a manifest crashes the loader or a field copy") {
  ScratchBundle scratch("layouts");
  // The code is left out, so that each load is cheap.
  scratch.edit([](json& manifest) {
    manifest["targets"] = {{"cpu", manifest["targets"]["cpu"]}};
    manifest["files"] = {{"cpu/kernels.so", manifest["files"]["cpu/kernels.so"]}};
  });
  const json original = json::parse(scratch.read("manifest.json"));
  const json leaves = original.flatten();
  int refused = 0, accepted = 0;
  for (const auto& leaf : leaves.items()) {
    if (!leaf.value().is_number()) continue;
    for (const json& wrong : {json("x"), json(-1), json(0), json(3), json(INT32_MAX), json(UINT64_MAX)}) {
      CAPTURE(leaf.key(), wrong.dump());
      json manifest = original;
      manifest[json::json_pointer(leaf.key())] = wrong;
      scratch.write("manifest.json", manifest.dump());
      const Result<Bundle> bundle = Bundle::load(scratch.path());
      if (!bundle) {
        REQUIRE(bundle.code() == TIC_BAD_BUNDLE);
        ++refused;
        continue;
      }
      ++accepted;
      Instance instance = unwrap(Instance::create(device_for("cpu"), *bundle));
      for (const TicField* field : bundle->fields()) {
        std::vector<char> bytes(field->size);
        expect_ok(instance.write_field(field, bytes.data(), bytes.size()));
      }
    }
  }
  CHECK(refused > accepted);
  CHECK(accepted > 0);
}

TEST_CASE("code that is not code is refused, though its hash is right") {
  ScratchBundle scratch("answer");
  SECTION("a library") {
    forge(scratch, "cpu/kernels.so", "not a library");
    expect_error(Instance::create(device_for("cpu"), unwrap(Bundle::load(scratch.path()))), TIC_BAD_BUNDLE,
                 "cannot load the bundle's CPU code");
  }
  SECTION("a symbol") {
    scratch.edit([](json& manifest) {
      for (json& symbol : manifest["targets"]["cpu"]["kernels"][0]["symbols"]) symbol = "absent";
    });
    expect_error(Instance::create(device_for("cpu"), unwrap(Bundle::load(scratch.path()))), TIC_BAD_BUNDLE,
                 "no symbol 'absent'");
  }
  SECTION("a shader") {
    forge(scratch, "vulkan/0.spv", "this is not SPIR-V at all...");
    expect_error(Module(device_for("vulkan"), scratch.path()).run("answer"), TIC_BAD_BUNDLE, "is not SPIR-V");
  }
}

TEST_CASE("a bundle without the device's target is refused", "[device]") {
  ScratchBundle scratch("answer");
  scratch.edit([&](json& manifest) { manifest["targets"].erase(tested_target()); });
  expect_error(Instance::create(tested_device(), unwrap(Bundle::load(scratch.path()))), TIC_UNSUPPORTED,
               "no code for target '" + tested_target() + "'");
}

TEST_CASE("a bundle rebuilt at the same path runs its new code beside the old", "[device]") {
  ScratchBundle scratch("answer");
  const Bundle unused_until_later = unwrap(Bundle::load(scratch.path()));
  Module before(tested_device(), scratch.path());
  CHECK(before.call<int>("answer") == 42);
  scratch.replace_with("other_answer");
  CHECK(Module(tested_device(), scratch.path()).call<int>("answer") == 43);
  CHECK(before.call<int>("answer") == 42);

  Instance late = unwrap(Instance::create(tested_device(), unused_until_later));
  CHECK(unwrap(late.call<int>(unused_until_later.kernels()[0])) == 42);
}

TEST_CASE("an instance too large for the machine is a status") {
  ScratchBundle scratch("answer");
  scratch.edit([](json& manifest) { manifest["targets"]["cpu"]["buffers"].push_back(uint64_t{1} << 55); });
  expect_error(Instance::create(device_for("cpu"), unwrap(Bundle::load(scratch.path()))), TIC_OUT_OF_MEMORY,
               "cannot allocate 36028797018963968 bytes");
}
