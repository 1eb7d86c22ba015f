// Adopting a device, and recording into its command buffers.
#include <tic/vulkan.h>

#include <cstring>

#include "engine.h"
#include "gpu.h"

namespace {

// What tic has done.
struct Seen {
  int submissions = 0, waits = 0, buffers_made = 0, buffers_destroyed = 0;
  bool is_queue_locked = false, is_lost = false, has_float_controls = false;
  std::string labels, names;
} seen;
thread_local size_t host_allocations = 0;

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction real) {
#define REPLACE(function, ...) \
  if (name == #function) return reinterpret_cast<PFN_vkVoidFunction>(PFN_##function{__VA_ARGS__})
  REPLACE(vkGetDeviceProcAddr, [](VkDevice device, const char* wanted) {
    return intercept(wanted, vkGetDeviceProcAddr(device, wanted));
  });
  REPLACE(vkQueueSubmit, [](VkQueue queue, uint32_t count, const VkSubmitInfo* info, VkFence fence) {
    ++seen.submissions;
    CHECK(seen.is_queue_locked);
    return seen.is_lost ? VK_ERROR_DEVICE_LOST : vkQueueSubmit(queue, count, info, fence);
  });
  REPLACE(vkWaitForFences,
          [](VkDevice device, uint32_t count, const VkFence* fences, VkBool32 all, uint64_t timeout) {
            ++seen.waits;
            return vkWaitForFences(device, count, fences, all, timeout);
          });
  REPLACE(vkCreateShaderModule, [](VkDevice device, const VkShaderModuleCreateInfo* info,
                                   const VkAllocationCallbacks* allocator, VkShaderModule* shader) {
    const std::string_view code(reinterpret_cast<const char*>(info->pCode), info->codeSize);
    seen.has_float_controls |= code.find("SPV_KHR_float_controls") != std::string_view::npos;
    return vkCreateShaderModule(device, info, allocator, shader);
  });
  REPLACE(vkCmdBeginDebugUtilsLabelEXT,
          [](VkCommandBuffer, const VkDebugUtilsLabelEXT* label) { seen.labels += label->pLabelName; });
  REPLACE(vkCmdEndDebugUtilsLabelEXT, [](VkCommandBuffer) { seen.labels += ';'; });
  REPLACE(vkSetDebugUtilsObjectNameEXT, [](VkDevice, const VkDebugUtilsObjectNameInfoEXT* info) {
    seen.names += info->pObjectName;
    return VK_SUCCESS;
  });
#undef REPLACE
  return real;
}

constexpr VkBufferUsageFlags usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

struct Engine {
  explicit Engine(bool debug_utils = true) {
    seen = {};
    desc.debug_utils = debug_utils;
    device = made_by<Device>(tic_vulkan_device_adopt, &desc);
    instance = effects_on(device);
  }

  Buffer wrap(const HostBuffer& buffer, size_t size) const {
    return made_by<Buffer>(tic_vulkan_buffer_wrap, device.get(), buffer.handle, size);
  }

  TicVulkanImageDesc make_image() {
    return {sizeof(TicVulkanImageDesc),
            gpu.make_image(3, 2, VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
            VK_IMAGE_LAYOUT_GENERAL,
            Gpu::image_format,
            3,
            2};
  }

  // Records a frame, and gives its commands unsubmitted.
  VkCommandBuffer record(uint64_t frame, const std::function<void()>& launches) {
    VkCommandBuffer commands = Gpu::begin(gpu.make_commands());
    expect_ok(tic_vulkan_begin(instance.get(), commands, frame));
    launches();
    expect_ok(tic_vulkan_end(instance.get()));
    return commands;
  }

  Gpu gpu;
  TicVulkanDeviceDesc desc{
      .struct_size = sizeof desc,
      .instance = gpu.instance,
      .physical_device = gpu.physical_device,
      .device = gpu.device,
      .queue = gpu.queue,
      .queue_family = gpu.queue_family,
      .get_instance_proc_addr =
          [](VkInstance own, const char* name) { return intercept(name, vkGetInstanceProcAddr(own, name)); },
      .user = &gpu,
      .lock_queue = [](void*) { seen.is_queue_locked = true; },
      .unlock_queue = [](void*) { seen.is_queue_locked = false; },
      .create_buffer =
          [](void* user, const VkBufferCreateInfo* info, bool, TicVulkanAllocation* allocation) {
            const HostBuffer buffer = static_cast<Gpu*>(user)->make_buffer(info->size, info->usage);
            *allocation = {buffer.handle, std::memset(buffer.bytes, 0xcd, info->size)};
            ++seen.buffers_made;
            return VK_SUCCESS;
          },
      .destroy_buffer = [](void*, const TicVulkanAllocation*) { ++seen.buffers_destroyed; }};
  Device device;
  effects::Instance instance;
};

}  // namespace

// NOLINTBEGIN(misc-new-delete-overloads)
void* operator new(size_t size) {
  ++host_allocations;
  void* memory = std::malloc(std::max<size_t>(size, 1));
  return memory ? memory : throw std::bad_alloc();
}
// NOLINTEND(misc-new-delete-overloads)

TEST_CASE("shaders declare float controls only if the engine says that it enabled them") {
  Engine engine;
  auto declares_them = [&] {
    const Device device = made_by<Device>(tic_vulkan_device_adopt, &engine.desc);
    seen.has_float_controls = false;
    expect_ok(tic_prepare(effects_on(device).get(), nullptr));
    return seen.has_float_controls;
  };
  CHECK(!declares_them());
  engine.desc.float_controls = engine.gpu.has_float_controls;
  CHECK(declares_them());
  // As from a program that was built before the member existed.
  engine.desc.struct_size = offsetof(TicVulkanDeviceDesc, float_controls);
  CHECK(!declares_them());
}

TEST_CASE("an adopted device launches through the caller's queue and allocator, with names and labels") {
  Engine engine;
  CHECK(unwrap(effects::count(engine.instance, 4).result()) == 4);
  CHECK_THAT(seen.labels, Catch::Matches(R"(count \(effects.tk:\d+\);)"));
  CHECK_THAT(seen.names, Catch::Contains("effects buffer 0") && Catch::Contains("count (effects.tk:"));
  seen.is_lost = true;
  expect_error(effects::count(engine.instance, 1), TIC_DEVICE_LOST, "lost");
  engine.instance = {};
  engine.device = {};
  CHECK(seen.buffers_made > 0);
  CHECK(seen.buffers_destroyed == seen.buffers_made);
}

TEST_CASE("on an adopted device each launch has been submitted when it returns") {
  Engine engine;
  seen.submissions = 0;
  for (int i = 1; i < 4; ++i) {
    expect_ok(effects::count(engine.instance, 1));
    CHECK(seen.submissions == i);
  }
}

TEST_CASE("the features of a program built with the header of 0.1.0 are not overrun") {
  TicVulkanFeatures features{.struct_size = offsetof(TicVulkanFeatures, storageBuffer8And16BitAccess),
                             .storageBuffer8And16BitAccess = 7};
  expect_ok(tic_vulkan_features(unwrap(Bundle::load(bundle_path("wide"))).get(), &features));
  CHECK((features.shaderFloat64 && features.storageBuffer8And16BitAccess == 7));

  Engine engine;
  engine.desc.features = &features;
  CHECK_THAT(made_by<Device>(tic_vulkan_device_adopt, &engine.desc).capabilities(),
             !Catch::VectorContains(std::string("narrow_storage")));
}

TEST_CASE("a bundle says which features it needs, and a device without them refuses those kernels") {
  const Bundle wide = unwrap(Bundle::load(bundle_path("wide")));
  TicVulkanFeatures features{.struct_size = sizeof features};
  expect_ok(tic_vulkan_features(unwrap(effects::load_bundle()).get(), &features));
  CHECK_FALSE((features.shaderFloat64 || features.shaderInt64));
  expect_ok(tic_vulkan_features(wide.get(), &features));
  CHECK((features.shaderFloat64 && features.shaderInt64 && !features.subgroup_arithmetic));

  Engine engine;
  expect_error(
      unwrap(Instance::create(engine.device, wide)).launch(unwrap(wide.find_kernel("print_double")), 0.5),
      TIC_UNSUPPORTED, "'float64'");
  engine.desc.features = &features;
  CHECK_THAT(made_by<Device>(tic_vulkan_device_adopt, &engine.desc).capabilities(),
             Catch::VectorContains(std::string("float64")));
  TicDevice* refused = nullptr;
  engine.desc.queue_family = 99;
  expect_error(tic_vulkan_device_adopt(&engine.desc, &refused), TIC_INVALID_ARGUMENT, "family 99");
  engine.desc.queue = nullptr;
  expect_error(tic_vulkan_device_adopt(&engine.desc, &refused), TIC_INVALID_ARGUMENT, "'queue' is null");
}

TEST_CASE("frames in flight keep their own arrays, results, lines and faults") {
  Engine engine;
  Log log;
  const HostBuffer memory = engine.gpu.make_buffer(1024, usage);
  auto* floats = reinterpret_cast<float*>(memory.bytes);
  floats[0] = 3;
  std::vector<VkCommandBuffer> frames(3);
  for (int frame = 0; frame < 3; ++frame) {
    frames[frame] = engine.record(frame, [&] {
      const Buffer buffer = engine.wrap(memory, 1024);
      // The first offset is aligned for binding, and the others are not.
      expect_ok(effects::scale(engine.instance, {buffer, 1},
                               ArrayView<float, 1>(buffer, 1).at_offset(256 + 4 * frame), frame + 1));
      expect_ok(effects::count(engine.instance, 10));
      expect_ok(effects::sum_below(engine.instance, 2));
      expect_ok(effects::report(engine.instance, frame == 1 ? -1 : frame + 1));
    });
  }
  auto count = [&] {
    const TicKernel* kernel = nullptr;
    int result = 0;
    expect_ok(tic_instance_kernel(engine.instance.get(), &effects::tic_detail::all_kernels[1], &kernel));
    Status status = engine.instance.read_result(kernel, &result, sizeof result);
    return Result<int>(std::move(status), result);
  };
  expect_error(count(), TIC_INVALID_ARGUMENT, "retired");
  expect_error(engine.instance.reload(unwrap(effects::load_bundle())), TIC_INVALID_ARGUMENT,
               "wait for frame 2");
  for (VkCommandBuffer commands : frames) engine.gpu.submit(commands);

  expect_ok(tic_vulkan_retire(engine.instance.get(), 0));
  CHECK(unwrap(count()) == 10);
  expect_error(tic_vulkan_retire(engine.instance.get(), 1), TIC_CHECK_FAILED, "it is -1");
  expect_ok(tic_vulkan_retire(engine.instance.get(), 2));
  CHECK(unwrap(count()) == 30);
  CHECK(log.lines[TIC_LOG_PRINT] == std::vector<std::string>{"value 1", "value -1", "value 3"});
  CHECK(std::vector(floats + 64, floats + 67) == std::vector<float>{3, 6, 9});
  expect_ok(engine.instance.reload(unwrap(effects::load_bundle(folder_of("edit1")))));
  CHECK(unwrap(effects::count(engine.instance, 1).result()) == 40);
}

TEST_CASE("a frame takes and restores snapshots, and gives each hash once it is retired") {
  Engine engine;
  effects::Instance twin = effects_on(device_for("cpu"));
  expect_ok(effects::count(twin, 1));
  const uint64_t after_one = unwrap(twin.state_hash());
  Snapshot snapshot;
  std::vector<uint64_t> tickets;
  VkCommandBuffer commands = engine.record(0, [&] {
    expect_ok(effects::count(engine.instance, 1));
    expect_ok(engine.instance.take(snapshot));
    expect_ok(effects::raise_all(engine.instance, 2));
    tickets.push_back(unwrap(engine.instance.launch_state_hash()));
    expect_ok(engine.instance.restore(snapshot));
    tickets.push_back(unwrap(engine.instance.launch_state_hash()));
    expect_error(engine.instance.state_hash(), TIC_INVALID_ARGUMENT, "retire");
  });
  expect_error(engine.instance.restore(snapshot), TIC_INVALID_ARGUMENT, "overtake");
  snapshot = {};
  engine.gpu.submit(commands);
  expect_ok(tic_vulkan_retire(engine.instance.get(), 0));
  expect_ok(effects::raise_all(twin, 2));
  CHECK(unwrap(engine.instance.read_state_hash(tickets[0])) == unwrap(twin.state_hash()));
  CHECK(unwrap(engine.instance.read_state_hash(tickets[1])) == after_one);
}

TEST_CASE("a recorded kernel loads from and stores to the caller's image") {
  Engine engine;
  const TicVulkanImageDesc desc = engine.make_image();
  VkImage image = desc.image;
  const VkImageLayout layout = desc.layout;
  const auto texture = made_by<Buffer>(tic_vulkan_texture_wrap, engine.device.get(), &desc);
  const HostBuffer texels = engine.gpu.make_buffer(24, usage);
  std::memset(texels.bytes, 55, 24);

  VkCommandBuffer commands = Gpu::begin(engine.gpu.make_commands());
  const VkImageMemoryBarrier start{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                   .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                   .newLayout = layout,
                                   .image = image,
                                   .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &start);
  const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageExtent = {3, 2, 1}};
  vkCmdCopyBufferToImage(commands, texels.handle, image, layout, 1, &region);
  expect_ok(tic_vulkan_begin(engine.instance.get(), commands, 0));
  expect_error(effects::invert(engine.instance, {texture, 2, 3}), TIC_INVALID_ARGUMENT,
               "its image's extents");
  expect_error(effects::number(engine.instance, {texture, 2, 3}), TIC_INVALID_ARGUMENT,
               "is an image of rgba8");
  expect_ok(effects::invert(engine.instance, {texture, 3, 2}));
  expect_ok(tic_vulkan_end(engine.instance.get()));
  vkCmdCopyImageToBuffer(commands, image, layout, texels.handle, 1, &region);
  Gpu::barrier(commands);
  engine.gpu.submit(commands);
  expect_inverted(texels.bytes);
  expect_inverted(contents<Texel>(texture).data());
}

TEST_CASE("a recorded kernel's result is never taken for a launched one's") {
  Engine engine;
  const auto launched = effects::count(engine.instance, 111);
  engine.gpu.submit(engine.record(0, [&] { expect_ok(effects::sum_below(engine.instance, 2)); }));
  expect_error(tic_vulkan_retire(engine.instance.get(), uint64_t{0} - 3), TIC_INVALID_ARGUMENT, "wrapped");
  expect_ok(tic_vulkan_retire(engine.instance.get(), 0));
  expect_ok(effects::raise_all(engine.instance, 1));
  expect_error(launched.result(), TIC_INVALID_ARGUMENT, "a later launch has replaced");
}

TEST_CASE("a failed check that no one has waited for lets a frame begin, and is reported with it") {
  Engine engine;
  Log log;
  expect_ok(effects::report(engine.instance, -1));
  engine.gpu.submit(engine.record(0, [&] { expect_ok(effects::raise_all(engine.instance, 1)); }));
  expect_error(tic_vulkan_retire(engine.instance.get(), 0), TIC_CHECK_FAILED, "it is -1");
  expect_ok(engine.instance.wait());
}

TEST_CASE("a recorded launch gives its own result or an error") {
  Engine engine;
  std::vector<Launched<int>> launches;
  auto record = [&](uint64_t frame, int count) {
    return engine.record(frame, [&] {
      for (int i = 0; i < count; ++i) launches.push_back(effects::count(engine.instance, 1));
      expect_error(launches.back().result(), TIC_INVALID_ARGUMENT, "until its frame");
      // As the C half of a header asks.
      const TicKernel* kernel = nullptr;
      int result = 0;
      expect_ok(tic_instance_kernel(engine.instance.get(), &effects::tic_detail::all_kernels[1], &kernel));
      expect_error(engine.instance.read_result(kernel, &result, 4), TIC_INVALID_ARGUMENT, "until its frame");
    });
  };
  engine.gpu.submit(record(0, 2));
  engine.gpu.submit(record(1, 1));
  expect_ok(tic_vulkan_retire(engine.instance.get(), 0));
  CHECK(unwrap(launches[0].result()) == 1);
  CHECK(unwrap(launches[1].result()) == 2);
  expect_error(launches[2].result(), TIC_INVALID_ARGUMENT, "until its frame");
  expect_ok(tic_vulkan_retire(engine.instance.get(), 1));
  CHECK(unwrap(launches[2].result()) == 3);
  expect_error(launches[1].result(), TIC_INVALID_ARGUMENT, "a later launch has replaced");
  record(2, 1);
  expect_ok(tic_vulkan_retire(engine.instance.get(), 2));
  expect_error(launches[3].result(), TIC_INVALID_ARGUMENT, "without having run");

  // Frames that are retired together.
  engine.gpu.submit(record(3, 2));
  engine.gpu.submit(record(4, 2));
  expect_ok(tic_vulkan_retire(engine.instance.get(), 4));
  for (int i = 4; i < 8; ++i) CHECK(unwrap(launches[i].result()) == i);
}

TEST_CASE("a frame takes the bytes of host arrays and of writes at the call, and keeps their order") {
  Engine engine;
  TicInstance* instance = engine.instance.get();
  const HostBuffer memory = engine.gpu.make_buffer(1024, usage);
  const Buffer buffer = engine.wrap(memory, 1024);
  auto at = [&](size_t offset) { return ArrayView<float, 1>(buffer, 1).at_offset(offset); };
  std::vector<Launched<int>> counts;
  std::vector<VkCommandBuffer> frames(2);
  std::vector<float> host{1};
  for (int frame = 0; frame < 2; ++frame) {
    frames[frame] = engine.record(frame, [&] {
      for (int half = 0; half < 2; ++half, ++host[0]) {
        const size_t offset = 8 * frame + 4 * half;
        expect_ok(effects::scale(engine.instance, host, at(256 + offset), 2));
        expect_ok(tic_vulkan_write_buffer(instance, buffer.get(), 0, host.data(), 4));
        expect_ok(effects::scale(engine.instance, at(0), at(512 + offset), 3));
        expect_ok(effects::counter.set(engine.instance, 10 * static_cast<int>(host[0])));
        counts.push_back(effects::count(engine.instance, 1));
      }
      // More than the frame has room for so far, to a buffer that is gone when it runs.
      const std::vector<char> large(100'000);
      const Buffer brief = unwrap(Buffer::create(engine.device, large.size()));
      expect_ok(tic_vulkan_write_buffer(instance, brief.get(), 0, large.data(), large.size()));
      expect_error(brief.read(8, host.data(), 4), TIC_INVALID_ARGUMENT, "overtake");
      expect_error(tic_vulkan_write_buffer(instance, buffer.get(), 1022, host.data(), 4),
                   TIC_INVALID_ARGUMENT, "outside");
      const Buffer foreign = unwrap(Buffer::create(device_for("cpu"), 4));
      expect_error(tic_vulkan_write_buffer(instance, foreign.get(), 0, host.data(), 4), TIC_INVALID_ARGUMENT,
                   "another device");
    });
  }
  expect_error(tic_vulkan_write_buffer(instance, buffer.get(), 0, host.data(), 4), TIC_INVALID_ARGUMENT,
               "not recording");
  CHECK(seen.buffers_destroyed == 0);
  for (VkCommandBuffer commands : frames) engine.gpu.submit(commands);
  expect_ok(tic_vulkan_retire(instance, 1));
  CHECK(seen.buffers_destroyed == 2);
  const auto* floats = reinterpret_cast<const float*>(memory.bytes);
  CHECK(std::vector(floats + 64, floats + 68) == std::vector<float>{2, 4, 6, 8});
  CHECK(std::vector(floats + 128, floats + 132) == std::vector<float>{3, 6, 9, 12});
  for (int i = 0; i < 4; ++i) CHECK(unwrap(counts[i].result()) == 10 * i + 11);
}

// The validation layer reports a missing barrier.
TEST_CASE("a recorded launch comes after what others have recorded since the one before") {
  Engine engine;
  effects::Instance other = effects_on(engine.device);
  const HostBuffer memory = engine.gpu.make_buffer(1024, usage);
  const Buffer buffer = engine.wrap(memory, 1024);
  const ArrayView<float, 1> from(buffer, 1);
  VkCommandBuffer commands = Gpu::begin(engine.gpu.make_commands());
  const float value = 3;
  for (TicInstance* each : {engine.instance.get(), other.get()})
    expect_ok(tic_vulkan_begin(each, commands, 0));
  expect_ok(effects::raise_all(engine.instance, 1));
  expect_ok(tic_vulkan_write_buffer(other.get(), buffer.get(), 0, &value, 4));
  expect_ok(effects::scale(engine.instance, from, ArrayView<float, 1>(buffer, 1).at_offset(256), 2));
  for (TicInstance* each : {engine.instance.get(), other.get()}) expect_ok(tic_vulkan_end(each));
  engine.gpu.submit(commands);
  CHECK(reinterpret_cast<const float*>(memory.bytes)[64] == 6);
}

TEST_CASE("a recorded write to a field of any dense layout acts as a blocking one") {
  Engine engine;
  const Bundle bundle = unwrap(Bundle::load(bundle_path("layouts")));
  Instance recorded = unwrap(Instance::create(engine.device, bundle));
  Instance blocking = unwrap(Instance::create(engine.device, bundle));
  VkCommandBuffer commands = Gpu::begin(engine.gpu.make_commands());
  expect_ok(tic_vulkan_begin(recorded.get(), commands, 0));
  uint8_t next = 0;
  for (const TicField* field : bundle.fields()) {
    // All of it, and then all but the first cells of each axis.
    for (const int skipped : {0, 1}) {
      int64_t first[TIC_MAX_RANK] = {}, extents[TIC_MAX_RANK] = {};
      size_t size = field->type->size;
      for (size_t axis = 0; axis < field->rank; ++axis) {
        first[axis] = field->origin[axis] + skipped;
        size *= extents[axis] = field->shape[axis] - skipped;
      }
      std::vector<uint8_t> bytes(size);
      for (uint8_t& byte : bytes) byte = next = (next + 1) % 251;
      for (const Instance* each : {&recorded, &blocking})
        expect_ok(tic_write_region(each->get(), field, first, extents, bytes.data(), size));
    }
  }
  expect_ok(tic_vulkan_end(recorded.get()));
  engine.gpu.submit(commands);
  for (const TicField* field : bundle.fields()) {
    CAPTURE(field->name);
    std::vector<std::byte> found(field->size), expected(field->size);
    expect_ok(recorded.read_field(field, found.data(), found.size()));
    expect_ok(blocking.read_field(field, expected.data(), expected.size()));
    CHECK(found == expected);
  }
}

TEST_CASE("a write to a sparse field cannot be recorded") {
  Engine engine;
  const Bundle bundle = unwrap(Bundle::load(folder_of("moved")));
  const Instance instance = unwrap(Instance::create(engine.device, bundle));
  const auto fields = bundle.fields();
  const TicField* field =
      *std::ranges::find_if(fields, [](const TicField* each) { return each->node && each->node->is_sparse; });
  const int64_t extents[TIC_MAX_RANK] = {};
  expect_ok(tic_vulkan_begin(instance.get(), Gpu::begin(engine.gpu.make_commands()), 0));
  expect_error(tic_write_region(instance.get(), field, field->origin, extents, nullptr, 0), TIC_UNSUPPORTED,
               "it is sparse");
  expect_ok(tic_vulkan_end(instance.get()));
  expect_ok(tic_vulkan_retire(instance.get(), 0));
}

TEST_CASE("a profile gets a frame's runs when it is retired, with no wait") {
  Engine engine;
  engine.instance = effects_on(engine.device, {.profile = true});
  // More readings than one query pool holds.
  constexpr uint64_t launches = 70;
  auto record = [&](uint64_t frame) {
    return engine.record(frame, [&] {
      for (uint64_t i = 0; i < launches; ++i) expect_ok(effects::raise_all(engine.instance, 1));
    });
  };
  record(0);
  expect_ok(tic_vulkan_retire(engine.instance.get(), 0));
  seen = {};
  for (uint64_t frame = 1; frame < 3; ++frame) {
    engine.gpu.submit(record(frame));
    CHECK(unwrap(engine.instance.profile()).size() == (frame == 1 ? 0 : 2));
    expect_ok(tic_vulkan_retire(engine.instance.get(), frame));
  }
  CHECK(seen.submissions + seen.waits == 0);
  const auto entries = unwrap(engine.instance.profile());
  REQUIRE(entries.size() == 2);
  CHECK((entries[0]->count == 2 * launches && entries[1]->count == 2 * launches));
  CHECK(entries[1]->seconds > 0);
  CHECK(entries[0]->seconds >= entries[1]->seconds);
}

TEST_CASE("nothing overtakes a recorded launch") {
  Engine engine;
  effects::Instance other = effects_on(engine.device);
  const HostBuffer memory = engine.gpu.make_buffer(1024, usage);
  Buffer buffer = engine.wrap(memory, 1024), again = engine.wrap(memory, 1024);
  auto at = [&](size_t offset) { return ArrayView<float, 1>(again, 1).at_offset(offset); };
  float value = 3;
  expect_ok(buffer.write(0, &value, 4));
  auto overtakes = [](const Status& status) { expect_error(status, TIC_INVALID_ARGUMENT, "overtake"); };
  VkCommandBuffer commands = engine.record(0, [&] {
    expect_ok(effects::scale(engine.instance, at(0), at(256), 2));
    overtakes(buffer.write(0, &value, 4));
  });
  overtakes(buffer.write(0, &value, 4));
  overtakes(buffer.read(256, &value, 4));
  overtakes(effects::scale(other, at(256), at(512), 1));
  overtakes(effects::counter.set(engine.instance, 1));
  overtakes(effects::counter.get(engine.instance));
  overtakes(effects::count(engine.instance, 1));
  overtakes(engine.instance.set_seed(1));
  expect_ok(buffer.read(0, &value, 4));
  expect_ok(buffer.write(4, &value, 4));
  expect_ok(effects::scale(other, at(0), at(512), 1));

  // With a fence it does not wait.
  engine.gpu.submit(commands, engine.gpu.make(vkCreateFence, vkDestroyFence,
                                              {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}));
  value = 5;
  expect_ok(buffer.write(0, &value, 4));
  CHECK(contents<float>(buffer)[64] == 6);
}

TEST_CASE("destroying an instance delivers the frames that have run, and leaves the others valid") {
  Engine engine;
  Log log;
  VkCommandBuffer commands = engine.record(0, [&] { expect_ok(effects::report(engine.instance, -1)); });
  const bool is_submitted = GENERATE(true, false);
  if (is_submitted) engine.gpu.submit(commands);
  engine.instance = {};
  if (!is_submitted) engine.gpu.submit(commands);
  CHECK(log.lines[TIC_LOG_PRINT].size() == is_submitted);
  CHECK_THAT(log.lines[TIC_LOG_ERROR].at(0), Catch::Contains(is_submitted ? "it is -1" : "has not run"));
}

TEST_CASE("an image is refused unless its format is stated and is one that kernels have") {
  Engine engine;
  TicVulkanImageDesc desc = engine.make_image();
  TicBuffer* refused = nullptr;
  auto wrap = [&] { return tic_vulkan_texture_wrap(engine.device.get(), &desc, &refused); };
  desc.width = 3000;
  expect_error(wrap(), TIC_INVALID_ARGUMENT, "is said to have 24000 bytes");
  desc.format = VK_FORMAT_UNDEFINED;
  expect_error(wrap(), TIC_INVALID_ARGUMENT, "set TicVulkanImageDesc::format");
  for (const VkFormat format :
       {VK_FORMAT_R8G8B8_UNORM, VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_R8G8B8A8_SNORM}) {
    desc.format = format;
    expect_error(wrap(), TIC_UNSUPPORTED, "would misread");
  }
  expect_error(
      tic_vulkan_buffer_wrap(engine.device.get(), engine.gpu.make_buffer(8, usage).handle, 1 << 20, &refused),
      TIC_INVALID_ARGUMENT, "is said to have");
}

TEST_CASE("what would stall or spoil a recording is refused, and the recording goes on") {
  Engine engine;
  TicInstance* instance = engine.instance.get();
  expect_error(tic_vulkan_end(instance), TIC_INVALID_ARGUMENT, "not recording");
  expect_error(tic_vulkan_begin(instance, nullptr, 0), TIC_INVALID_ARGUMENT, "'commands' is null");
  VkCommandBuffer commands = engine.record(5, [&] {
    std::vector<float> host(2);
    expect_error(effects::scale(engine.instance, std::vector<float>(2), host, 1), TIC_INVALID_ARGUMENT,
                 "'to' is on the host, and the kernel may write it");
    expect_error(effects::count_up_to(engine.instance, 3), TIC_UNSUPPORTED, "--no-readback");
    expect_error(effects::counter.get(engine.instance), TIC_INVALID_ARGUMENT, "waits for the device");
    expect_error(tic_vulkan_begin(instance, engine.gpu.make_commands(), 5), TIC_INVALID_ARGUMENT,
                 "already recording");
    expect_error(tic_vulkan_retire(instance, 5), TIC_INVALID_ARGUMENT, "still being recorded");
    expect_ok(effects::count(engine.instance, 2));
  });
  engine.gpu.submit(commands);
  expect_error(tic_vulkan_begin(instance, commands, 0), TIC_INVALID_ARGUMENT, "cannot follow frame 5");
  CHECK(unwrap(effects::counter.get(engine.instance)) == 2);
  expect_error(tic_vulkan_begin(effects_on(device_for("vulkan")).get(), commands, 0), TIC_INVALID_ARGUMENT,
               "adopted");
  TicBuffer* refused = nullptr;
  expect_error(
      tic_vulkan_buffer_wrap(engine.device.get(), engine.gpu.make_buffer(8, usage).handle, 6, &refused),
      TIC_INVALID_ARGUMENT, "multiple of 4");
}

// Without the validation layer, which allocates.
TEST_CASE("after its first frames, recording neither submits, waits nor allocates", "[steady]") {
  Engine engine(false);
  engine.instance = effects_on(engine.device, {.profile = GENERATE(false, true)});
  const std::vector<float> host(4 * 16);
  const Buffer buffer = engine.wrap(engine.gpu.make_buffer(1024, usage), 1024);
  VkCommandBuffer commands = engine.gpu.make_commands();
  Snapshot snapshot;
  auto run_frame = [&](uint64_t frame) {
    Gpu::begin(commands);
    const size_t before = host_allocations;
    const bool succeeded =
        (frame < 3 || tic_vulkan_retire(engine.instance.get(), frame - 3) == TIC_OK) &&
        tic_vulkan_begin(engine.instance.get(), commands, frame) == TIC_OK &&
        effects::scale(engine.instance, {buffer, 8}, ArrayView<float, 1>(buffer, 8).at_offset(36), 2) &&
        effects::scale(engine.instance, host, {buffer, 8}, 2) &&
        tic_vulkan_write_buffer(engine.instance.get(), buffer.get(), 0, host.data(), 4) == TIC_OK &&
        effects::heights.write(engine.instance, host) && effects::count(engine.instance, 0) &&
        engine.instance.take(snapshot) && effects::count(engine.instance, 5) &&
        engine.instance.restore(snapshot) && engine.instance.launch_state_hash() &&
        effects::count(engine.instance, 1) && tic_vulkan_end(engine.instance.get()) == TIC_OK;
    const size_t allocations = host_allocations - before;
    REQUIRE(succeeded);
    engine.gpu.submit(commands);
    return allocations;
  };
  CHECK(run_frame(0) > 0);
  for (uint64_t frame = 1; frame < 4; ++frame) run_frame(frame);
  seen = {};
  for (uint64_t frame = 4; frame < 100; ++frame) REQUIRE(run_frame(frame) == 0);
  CHECK(seen.submissions + seen.waits + seen.buffers_made == 0);
  CHECK(unwrap(effects::counter.get(engine.instance)) == 100);
}
