// An engine's graphics layer that runs nothing, and fails on demand. scripts/test-ports runs a real one.
#include <tic/graphics.h>

#include <set>

#include "support.h"

namespace {

struct Layer {
  static Layer& of(void* user) { return *static_cast<Layer*>(user); }

  TicStatus answer(const char* call) const { return failing == call ? failure : TIC_OK; }
  TicStatus create(const char* call, TicHandle* handle) {
    if (answer(call) == TIC_OK) alive.insert(*handle = ++made);
    return answer(call);
  }

  TicGraphicsDesc table() {
    return {
        .struct_size = sizeof(TicGraphicsDesc),
        .user = this,
        .target = "vulkan",
        .name = "idle layer",
        .create_buffer = [](void* user, size_t, TicBufferUse,
                            TicHandle* buffer) { return of(user).create("create_buffer", buffer); },
        .destroy_buffer = [](void* user, TicHandle buffer,
                             TicBufferUse) { CHECK(of(user).alive.erase(buffer) == 1); },
        .read_buffer =
            [](void* user, const TicBufferRange* from, void* data) {
              std::memset(data, 0, from->size);
              return of(user).answer("read_buffer");
            },
        .create_pipeline = [](void* user, const TicShader*,
                              TicHandle* pipeline) { return of(user).create("create_pipeline", pipeline); },
        .destroy_pipeline = [](void* user,
                               TicHandle pipeline) { CHECK(of(user).alive.erase(pipeline) == 1); },
        .upload = [](void* user, const TicBufferRange*, const void*) { return of(user).answer("upload"); },
        .copy = [](void* user, const TicBufferRange*, const TicBufferRange*,
                   TicBufferUse) { return of(user).answer("copy"); },
        .dispatch = [](void* user, const TicDispatch*) { return of(user).answer("dispatch"); },
        .submit = [](void* user, uint64_t) { return of(user).answer("submit"); },
        .poll =
            [](void* user, uint64_t, bool, bool* have_ended) {
              *have_ended = true;
              return of(user).answer("poll");
            },
        .describe_failure = [](void*) { return "the card fell out"; },
        .release = [](void* user) { ++of(user).releases; }};
  }

  std::string failing;
  TicStatus failure = TIC_OK;
  std::set<TicHandle> alive;
  TicHandle made = 0;
  int releases = 0;
};

// The first failure on the way from a table to a kernel's result.
Status count_on(const TicGraphicsDesc& table) {
  TicDevice* handle = nullptr;
  if (const Status made = tic_graphics_device_create(&table, &handle); !made) return made;
  const Device device(handle);
  const Bundle bundle = unwrap(Bundle::load(bundle_path("launches")));
  auto instance = Instance::create(device, bundle);
  if (!instance) return instance;
  return instance->call<int>(unwrap(bundle.find_kernel("count")));
}

}  // namespace

TEST_CASE("a graphics layer gets back all that it gave") {
  Layer layer;
  expect_ok(count_on(layer.table()));
  CHECK(layer.made > 1);
  CHECK(layer.alive.empty());
  CHECK(layer.releases == 1);
}

TEST_CASE("an incomplete table is refused by the missing call's name") {
  Layer layer;
  TicGraphicsDesc table = layer.table();
  table.dispatch = nullptr;
  expect_error(count_on(table), TIC_INVALID_ARGUMENT, "TicGraphicsDesc::dispatch");
  table = layer.table();
  table.target = "cuda";
  expect_error(count_on(table), TIC_INVALID_ARGUMENT, "cannot take the code of 'cuda'");
  CHECK(layer.releases == 2);
}

TEST_CASE("a graphics layer's misspelt capability is refused") {
  Layer layer;
  TicGraphicsDesc table = layer.table();
  const char* name = "flaot64";
  table.capabilities = &name;
  table.capability_count = 1;
  expect_error(count_on(table), TIC_INVALID_ARGUMENT, "'flaot64' is not a capability");
}

TEST_CASE("a graphics layer's failure is the caller's status, with its cause") {
  Layer layer{.failing = GENERATE("create_buffer", "read_buffer", "create_pipeline", "upload", "copy",
                                  "dispatch", "submit", "poll"),
              .failure = GENERATE(TIC_DEVICE_LOST, TIC_OUT_OF_MEMORY)};
  CAPTURE(layer.failing);
  expect_error(count_on(layer.table()), layer.failure, "the card fell out");
  CHECK(layer.alive.empty());
  CHECK(layer.releases == 1);
}
