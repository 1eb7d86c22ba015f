#include "support.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "../tree_paths.h"

namespace fs = std::filesystem;

namespace {

std::map<std::pair<std::string, bool>, Device> shared_devices;

const Device& shared_device(const TicDeviceDesc& desc) {
  auto& device = shared_devices[{desc.target, desc.minimum_limits}];
  if (!device) {
    device = unwrap(Device::create(desc));
    // Registered after the driver's and the layers' own exit handlers, so that it runs before them.
    std::atexit([] { shared_devices.clear(); });
  }
  return device;
}

}  // namespace

std::string bundle_path(const std::string& name) { return relocated(TIC_TEST_BUNDLES "/" + name + ".tic"); }

TicDeviceDesc tested_desc() {
  const char* target = std::getenv("TIC_TEST_TARGET");
  return {.target = target ? target : "cpu",
          .minimum_limits = std::getenv("TIC_TEST_MINIMUM_LIMITS") != nullptr};
}

std::string tested_target() { return tested_desc().target; }

const Device& tested_device() { return shared_device(tested_desc()); }

const Device& device_for(const std::string& target) { return shared_device({.target = target.c_str()}); }

TicArgument sized_as(const TicType& type, TicArgument argument) {
  argument.scalar = type.scalar;
  argument.size = type.size;
  return argument;
}

void expect_ok(const Status& status) {
  INFO(status.message());
  REQUIRE(status.code() == TIC_OK);
}

void expect_error(const Status& status, TicStatus code, const std::string& part_of_message) {
  INFO(status.message());
  CHECK(status.code() == code);
  CHECK_THAT(status.message(), Catch::Contains(part_of_message));
}

Module::Module(const Device& device, const std::string& folder, TicInstanceDesc desc)
    : bundle(unwrap(Bundle::load(folder))) {
  desc.print = [](void* user, const char* line) { static_cast<Module*>(user)->lines.emplace_back(line); };
  desc.print_user = this;
  instance = unwrap(Instance::create(device, bundle, desc));
}

ScratchBundle::ScratchBundle(const std::string& name) {
  std::string pattern = fs::temp_directory_path() / "tic café XXXXXX";
  REQUIRE(mkdtemp(pattern.data()));
  folder_ = pattern;
  replace_with(name);
}

ScratchBundle::~ScratchBundle() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void ScratchBundle::replace_with(const std::string& name) {
  fs::copy(bundle_path(name), folder_, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
}

std::string ScratchBundle::read(const std::string& file) const {
  std::ifstream stream(folder_ / file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

void ScratchBundle::write(const std::string& file, const std::string& contents) {
  // Truncating in place makes some file systems flush to disk.
  fs::remove(folder_ / file);
  std::ofstream(folder_ / file, std::ios::binary) << contents;
}

void ScratchBundle::edit(const std::function<void(json&)>& change) {
  json manifest = json::parse(read("manifest.json"));
  manifest.erase("hash");
  change(manifest);
  write("manifest.json", manifest.dump());
}

json scalar_type(const std::string& name, size_t size) {
  return {{"kind", "scalar"}, {"name", name}, {"scalar", name}, {"size", size}};
}
