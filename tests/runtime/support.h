// What the runtime's tests share. Those tagged [device] run once for each device, which the environment
// names: TIC_TEST_TARGET, and TIC_TEST_MINIMUM_LIMITS if it is set.
#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <tic/runtime.hpp>

using namespace tic::runtime;
using nlohmann::json;

// The folder of a bundle built from testdata/runtime.
std::string bundle_path(const std::string& name);

std::string tested_target();
TicDeviceDesc tested_desc();

// Made once and shared. A missing device fails the test.
const Device& tested_device();
const Device& device_for(const std::string& target);

void expect_ok(const Status& status);
void expect_error(const Status& status, TicStatus code, const std::string& part_of_message);

template <class T>
T unwrap(Result<T> result) {
  expect_ok(result);
  return *std::move(result);
}

template <class T>
Buffer buffer_of(const std::vector<T>& values) {
  return unwrap(Buffer::create(tested_device(), values.size() * sizeof(T), values.data()));
}

template <class T>
std::vector<T> contents(const Buffer& buffer) {
  std::vector<T> values(buffer.size() / sizeof(T));
  expect_ok(buffer.read(0, values.data(), buffer.size()));
  return values;
}

// An argument whose element type is known only through reflection.
TicArgument sized_as(const TicType& type, TicArgument argument);

// An instance whose kernels and fields are called by name, and whose printed lines are kept.
struct Module {
  Module(const Device& device, const std::string& folder, TicInstanceDesc desc = {});
  explicit Module(const std::string& name, const TicInstanceDesc& desc = {})
      : Module(tested_device(), bundle_path(name), desc) {}
  Module(const Module&) = delete;

  const TicKernel* kernel(const std::string& name) const { return unwrap(bundle.find_kernel(name)); }
  const TicField* field(const std::string& name) const { return unwrap(bundle.find_field(name)); }

  Status launch(const std::string& name, const auto&... arguments) {
    return instance.launch(kernel(name), arguments...);
  }
  Status run(const std::string& name, const auto&... arguments) {
    Status status = launch(name, arguments...);
    return status ? instance.wait() : status;
  }
  template <class T>
  T call(const std::string& name, const auto&... arguments) {
    return unwrap(instance.call<T>(kernel(name), arguments...));
  }

  template <class T>
  std::vector<T> read(const std::string& name) {
    std::vector<T> values(field(name)->size / sizeof(T));
    expect_ok(instance.read_field(field(name), values.data(), values.size() * sizeof(T)));
    return values;
  }
  template <class T>
  void write(const std::string& name, const std::vector<T>& values) {
    expect_ok(instance.write_field(field(name), values.data(), values.size() * sizeof(T)));
  }

  Bundle bundle;
  std::vector<std::string> lines;  // before the instance, which may print as it is destroyed
  Instance instance;
};

// A temporary copy of a bundle, for tests to edit. Its path has a space and an accent.
class ScratchBundle {
 public:
  explicit ScratchBundle(const std::string& name);
  ~ScratchBundle();
  ScratchBundle(const ScratchBundle&) = delete;

  std::string path() const { return folder_; }
  void replace_with(const std::string& name);

  std::string read(const std::string& file) const;
  void write(const std::string& file, const std::string& contents);
  void edit(const std::function<void(json& manifest)>& change);

 private:
  std::filesystem::path folder_;
};

json scalar_type(const std::string& name, size_t size);
