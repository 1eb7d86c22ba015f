// Adopting a stream of the driver double, which this program links as an engine links the driver.
#include <tic/cuda.h>

#include <optional>

#include "images.h"

extern "C" {
int cuInit(unsigned);
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxPushCurrent_v2(void*);
int cuCtxPopCurrent_v2(void**);
int cuCtxGetCurrent(void**);
int cuStreamCreate(CUstream_st**, unsigned);
int cuStreamSynchronize(CUstream_st*);
int cuMemAlloc_v2(uint64_t*, size_t);
int cuMemFree_v2(uint64_t);
int cuMemcpyHtoDAsync_v2(uint64_t, const void*, size_t, CUstream_st*);
int cuMemcpyDtoHAsync_v2(void*, uint64_t, size_t, CUstream_st*);
int cuArray3DCreate_v2(CUarray_st**, const void*);
int cuMipmappedArrayCreate(CUmipmappedArray_st**, const void*, unsigned);
int cuMipmappedArrayDestroy(CUmipmappedArray_st*);
int cuStreamBeginCapture_v2(CUstream_st*, unsigned);
int cuStreamEndCapture(CUstream_st*, void**);
int cuGraphInstantiateWithFlags(void**, void*, unsigned long long);
int cuGraphLaunch(void*, CUstream_st*);
}

namespace {

constexpr unsigned global_capture = 0;

struct CudaEngine {
  CudaEngine() {
    REQUIRE(cuInit(0) == 0);
    REQUIRE(cuDevicePrimaryCtxRetain(&context, 0) == 0);
    REQUIRE(cuCtxPushCurrent_v2(context) == 0);
    REQUIRE(cuStreamCreate(&stream, 0) + cuMemAlloc_v2(&address, 16) == 0);
    const TicCudaDeviceDesc desc{sizeof desc, stream};
    device = made_by<Device>(tic_cuda_device_adopt, &desc);
    instance = effects_on(device);
  }
  ~CudaEngine() {
    instance = {};
    device = {};
    void* current = nullptr;
    CHECK(cuCtxGetCurrent(&current) + cuStreamSynchronize(stream) + cuMemFree_v2(address) == 0);
    CHECK(current == context);
    cuCtxPopCurrent_v2(&current);
  }

  // The default is 3 x 2 texels of four bytes.
  struct ArrayShape {
    size_t width = 3, height = 2, depth = 0;
    unsigned format = 1, channels = 4, flags = 0;
  };
  static CUarray_st* make_array(const ArrayShape& shape) {
    CUarray_st* array = nullptr;
    REQUIRE(cuArray3DCreate_v2(&array, &shape) == 0);
    return array;
  }

  // Gives an executable graph.
  void* capture(const std::function<void()>& calls) const {
    void *outline = nullptr, *graph = nullptr;
    REQUIRE(cuStreamBeginCapture_v2(stream, global_capture) == 0);
    calls();
    REQUIRE(cuStreamEndCapture(stream, &outline) == 0);
    REQUIRE(cuGraphInstantiateWithFlags(&graph, outline, 0) == 0);
    return graph;
  }

  void* context = nullptr;
  CUstream_st* stream = nullptr;
  uint64_t address = 0;
  Device device;
  effects::Instance instance;
};

}  // namespace

TEST_CASE_METHOD(CudaEngine,
                 "kernels run on the caller's CUDA stream, in order with its own work, on its memory") {
  CUarray_st* array = make_array({});
  const auto from = made_by<Buffer>(tic_cuda_buffer_wrap, device.get(), address, 8);
  const auto to = made_by<Buffer>(tic_cuda_buffer_wrap, device.get(), address + 8, 8);

  std::vector<float> values{1, 2, 0, 0};
  REQUIRE(cuMemcpyHtoDAsync_v2(address, values.data(), 16, stream) == 0);
  expect_ok(effects::scale(instance, {from, 2}, {to, 2}, 5));
  REQUIRE(cuMemcpyDtoHAsync_v2(values.data(), address, 16, stream) == 0);
  REQUIRE(cuStreamSynchronize(stream) == 0);
  CHECK(values == std::vector<float>{1, 2, 5, 10});

  auto image =
      made_by<Buffer>(tic_cuda_array_wrap, device.get(), array, TicImageShape{TIC_FORMAT_RGBA8, 3, 2});
  expect_ok(image.write(0, std::vector<Texel>(6, Texel(55)).data(), 24));
  // A second wrap shares only the array.
  const auto again =
      made_by<Buffer>(tic_cuda_array_wrap, device.get(), array, TicImageShape{TIC_FORMAT_RGBA8, 3, 2});
  expect_ok(effects::invert(instance, {again, 3, 2}));
  expect_inverted(contents<Texel>(image).data());

  TicBuffer* refused = nullptr;
  expect_error(tic_cuda_buffer_wrap(device.get(), 0, 8, &refused), TIC_INVALID_ARGUMENT, "null");
  expect_error(tic_cuda_buffer_wrap(device_for("cpu").get(), address, 8, &refused), TIC_INVALID_ARGUMENT,
               "adopted CUDA");
}

TEST_CASE_METHOD(CudaEngine,
                 "a mipmapped array is a texture with levels, whether or not it can be a surface") {
  constexpr unsigned layered = 1, surface = 2;
  const ArrayShape shape{.width = 4, .height = 4, .depth = 2, .flags = GENERATE(+layered, layered | surface)};
  CUmipmappedArray_st* array = nullptr;
  REQUIRE(cuMipmappedArrayCreate(&array, &shape, 3) == 0);
  {
    images::Instance painter = images_on(device);
    const TicImageShape told{TIC_FORMAT_RGBA8, 4, 4};
    expect_painted(painter,
                   {made_by<Buffer>(tic_cuda_mipmapped_array_wrap, device.get(), array, told, 3), 4, 4}, 2);
    TicBuffer* refused = nullptr;
    expect_error(tic_cuda_mipmapped_array_wrap(device.get(), array, told, 4, &refused), TIC_INVALID_ARGUMENT,
                 "4 levels");
  }
  CHECK(cuMipmappedArrayDestroy(array) == 0);
}

TEST_CASE_METHOD(CudaEngine, "wrapped CUDA memory that overlaps is refused") {
  const auto whole = made_by<Buffer>(tic_cuda_buffer_wrap, device.get(), address, 16);
  const auto half = made_by<Buffer>(tic_cuda_buffer_wrap, device.get(), address + 8, 8);
  expect_error(effects::scale(instance, {whole, 3}, {half, 2}, 1), TIC_INVALID_ARGUMENT, "must not overlap");
  expect_ok(effects::scale(instance, {whole, 2}, {half, 2}, 1));
  const TicFieldStorage& heights = *unwrap(effects::heights.storage(instance));
  const auto field = made_by<Buffer>(tic_cuda_buffer_wrap, device.get(), heights.buffer + heights.offset, 8);
  expect_error(effects::scale(instance, {half, 2}, {field, 2}, 1), TIC_INVALID_ARGUMENT,
               "own field 'heights'");
}

TEST_CASE_METHOD(CudaEngine, "a CUDA array of another format or size is refused") {
  TicBuffer* refused = nullptr;
  auto wrap = [&](const ArrayShape& shape, TicFormat told) {
    return tic_cuda_array_wrap(device.get(), make_array(shape), {told, 3, 2}, &refused);
  };
  for (const ArrayShape& shape :
       {ArrayShape{.width = 4}, {.height = 3}, {.depth = 2}, {.format = 8}, {.format = 0x20, .channels = 1}})
    expect_error(wrap(shape, TIC_FORMAT_RGBA8), TIC_INVALID_ARGUMENT, "is not one of 3 x 2 x 0 in rgba8");
  expect_error(wrap({.format = 3, .channels = 1}, TIC_FORMAT_R32F), TIC_INVALID_ARGUMENT, "is not one of");
  expect_error(wrap({.format = 0x20, .channels = 1, .flags = 0x10}, TIC_FORMAT_R32F), TIC_UNSUPPORTED,
               "depth");
}

TEST_CASE_METHOD(CudaEngine, "the caller can capture launches, and each run of its graph is reported") {
  Log log;
  const float one = 1;
  const Buffer to = unwrap(Buffer::create(device, 4));
  Buffer from = unwrap(Buffer::create(device, 4, &one));
  const auto before = effects::sum_below(instance, 2);
  std::vector<Launched<int>> captured;
  void* graph = capture([&] {
    for (int i = 0; i < 3; ++i) expect_ok(effects::raise_all(instance, 1));
    expect_ok(effects::scale(instance, {from, 1}, {to, 1}, 5));
    from = {};
    expect_ok(effects::report(instance, -1));
    captured.push_back(effects::count(instance, 10));
  });
  CHECK(unwrap(effects::counter.get(instance)) == 0);
  for (int run = 1; run <= 2; ++run) {
    REQUIRE(cuGraphLaunch(graph, stream) == 0);
    CHECK_FALSE(unwrap(instance.poll()));
    expect_error(instance.wait(), TIC_CHECK_FAILED, "it is -1");
    CHECK(unwrap(effects::counter.get(instance)) == 10 * run);
  }
  CHECK(log.lines[TIC_LOG_PRINT].size() == 2);
  CHECK(contents<float>(to)[0] == 5);
  expect_error(before.result(), TIC_INVALID_ARGUMENT, "a later launch has replaced");
  expect_error(captured.at(0).result(), TIC_INVALID_ARGUMENT, "after a captured launch");
  const auto plain = effects::count(instance, 1);
  REQUIRE(cuGraphLaunch(graph, stream) == 0);
  expect_error(instance.wait(), TIC_CHECK_FAILED, "it is -1");
  CHECK(unwrap(plain.result()) == 21);
}

TEST_CASE_METHOD(CudaEngine, "a captured restore acts in each run of the graph") {
  Snapshot snapshot;
  expect_ok(effects::count(instance, 3));
  expect_ok(instance.take(snapshot));
  expect_ok(instance.wait());
  void* graph = capture([&] {
    expect_ok(instance.restore(snapshot));
    expect_ok(effects::count(instance, 10));
  });
  snapshot = {};
  for (int run = 0; run < 2; ++run) {
    REQUIRE(cuGraphLaunch(graph, stream) == 0);
    CHECK(unwrap(effects::counter.get(instance)) == 13);
  }
}

TEST_CASE_METHOD(CudaEngine, "what cannot be captured is refused by name, and the capture goes on") {
  effects::Instance profiled = effects_on(device, {.profile = true}), doomed = effects_on(device);
  Buffer buffer = unwrap(Buffer::create(device, 4));
  std::vector<float> host(1);
  expect_ok(effects::scale(doomed, std::vector<float>{1}, host, 7));
  const Log log;
  void* graph = capture([&] {
    expect_error(effects::scale(instance, {buffer, 1}, host, 1), TIC_INVALID_ARGUMENT,
                 "kernel 'scale' cannot be captured: array 'to' is on the host");
    expect_error(effects::count_up_to(instance, 3), TIC_UNSUPPORTED, "'count_up_to' cannot be captured");
    expect_error(effects::count(profiled, 1), TIC_INVALID_ARGUMENT, "'count' cannot be captured");
    expect_ok(effects::count(instance, 4));
    float word = 0;
    for (const Status& status : std::initializer_list<Status>{
             instance.wait(), instance.poll(), instance.set_seed(1), effects::counter.get(instance),
             buffer.read(0, &word, 4), buffer.write(0, &word, 4), Buffer::create(device, 4),
             Instance::create(device, unwrap(effects::load_bundle()))})
      expect_error(status, TIC_INVALID_ARGUMENT, "being captured");
    buffer = {};
    doomed = {};
  });
  CHECK(host[0] == 7);
  REQUIRE(cuGraphLaunch(graph, stream) == 0);
  CHECK(unwrap(effects::counter.get(instance)) == 4);
}

TEST_CASE_METHOD(CudaEngine, "tic's own device does not spoil the capture of another stream") {
  capture([] {
    Module module(device_for("cuda"), bundle_path("launches"));
    for (int i = 0; i < 3; ++i) expect_ok(module.run("relay", 4));
  });
  // The double would have noticed.
  void* outline = nullptr;
  uint64_t unsafe = 0;
  REQUIRE(cuStreamBeginCapture_v2(stream, global_capture) == 0);
  CHECK(cuMemAlloc_v2(&unsafe, 4) != 0);
  CHECK(cuStreamEndCapture(stream, &outline) != 0);
}
