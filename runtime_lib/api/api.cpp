// The C ABI: checks pointers and descriptors, and turns every exception into a status.
#include <tic/runtime.h>

#include <new>
#include <stdexcept>

#include "api/handles.h"
#include "devices/cpu/variants.h"
#include "instance/reload/reload.h"
#include "log.h"
#include "system/float_mode.h"
#include "system/stack.h"

using namespace tic::rt;
namespace os = tic::rt::system;  // the C library has a `system` too

namespace {

// A fixed size, so that reporting a failure cannot itself fail.
thread_local char last_error[2048];

// Drivers compile shaders on their caller's stack. A thread that has 1 MiB, as on Windows, should pass, so
// that callbacks stay on it.
constexpr size_t stack_for_a_call = size_t{512} << 10;

using Logger = void (*)(TicLogLevel, const char*);

TicStatus remember(TicStatus status, std::string_view message, Logger logger) noexcept {
  last_error[message.copy(last_error, sizeof last_error - 1)] = '\0';
  try {
    logger(TIC_LOG_ERROR, last_error);
  } catch (...) {
    return status;  // a log that throws must not hide the failure
  }
  return status;
}

TicStatus report_current_exception(Logger logger) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return remember(error.status, error.message, logger);
  } catch (const std::bad_alloc&) {
    return remember(TIC_OUT_OF_MEMORY, "out of host memory", logger);
  } catch (const std::exception& error) {
    return remember(TIC_SYSTEM_ERROR, error.what(), logger);
  } catch (...) {
    return remember(TIC_SYSTEM_ERROR, "a callback threw an exception", logger);
  }
}

TicStatus run_guarded(Job action, Logger logger) noexcept {
  const os::StandardFloatMode mode;
  TicStatus status = TIC_OK;
  const auto attempt = [&](Job job) {
    try {
      job();
    } catch (...) {
      status = report_current_exception(logger);
    }
  };
  if (os::free_stack() >= stack_for_a_call) {
    attempt(action);
  } else {
    attempt([&] { os::run_on_spare_stack([&] { attempt(action); }); });
  }
  return status;
}

}  // namespace

void tic::rt::destroy(const Device& device, Job action) noexcept {
  if (!device.is_left_behind()) run_guarded(action, log_or_show);
}

TicStatus tic::rt::status_of_current_exception() noexcept { return report_current_exception(tic::rt::log); }

TicStatus tic::rt::guarded(Job action) noexcept { return run_guarded(action, tic::rt::log); }

Memory& tic::rt::buffer_range(TicBuffer* buffer, size_t offset, const void* data, size_t size) {
  if (!fits(offset, size, required(buffer, "buffer")->size)) {
    fail(TIC_INVALID_ARGUMENT, size, " bytes at offset ", offset, " lie outside a buffer of ", buffer->size,
         " bytes");
  }
  buffer->device->require_usable();
  if (size > 0) host_memory(data, size);
  return *buffer->memory;
}

void tic_set_log(TicLogCallback callback, void* user) { set_log(callback, user); }

const char* tic_last_error() { return last_error; }

const char* tic_version() { return TIC_VERSION; }

const char* tic_scalar_name(TicScalar scalar) { return scalar_name(scalar); }

size_t tic_scalar_size(TicScalar scalar) { return scalar_size(scalar); }

TicScalar tic_type_scalar(const TicType* type, size_t index, size_t* offset) {
  const ScalarSlot slot = type && index < type->scalar_count ? nth_scalar(*type, index) : ScalarSlot{};
  if (offset) *offset = slot.offset;
  return slot.scalar;
}

TicStatus tic_type_check(const TicType* type, const char* owner, TicScalar scalar, size_t rows,
                         size_t columns) {
  return caught([&] {
    const std::string given = mismatch(*required(type, "type"), scalar, rows, columns);
    if (!given.empty())
      fail(TIC_INVALID_ARGUMENT, "'", required(owner, "owner"), "' has type ", type->name, ", not ", given);
  });
}

const char* tic_format_name(TicFormat format) { return format_name(format); }

TicStatus tic_bundle_load(const TicBundleDesc* desc, TicBundle** bundle) {
  return guarded([&] {
    TicBundle*& result = output(bundle, "bundle");
    result = new TicBundle{load_bundle(read_desc(desc, "TicBundleDesc", offsetof(TicBundleDesc, functions)))};
  });
}

void tic_bundle_destroy(TicBundle* bundle) { delete bundle; }

const TicBundleInfo* tic_bundle_info(const TicBundle* bundle) {
  return bundle ? bundle->bundle.get() : nullptr;
}

TicStatus tic_bundle_find_kernel(const TicBundle* bundle, const char* name, const TicKernel** kernel) {
  return guarded([&] {
    const TicKernel*& result = output(kernel, "kernel");
    result = &find_kernel(*required(bundle, "bundle")->bundle, required(name, "name"));
  });
}

TicStatus tic_bundle_find_node(const TicBundle* bundle, const char* name, const TicNode** node) {
  return guarded([&] {
    const TicNode*& result = output(node, "node");
    result = &find_node(*required(bundle, "bundle")->bundle, required(name, "name"));
  });
}

TicStatus tic_bundle_find_field(const TicBundle* bundle, const char* name, const TicField** field) {
  return guarded([&] {
    const TicField*& result = output(field, "field");
    result = &find_field(*required(bundle, "bundle")->bundle, required(name, "name"));
  });
}

TicStatus tic_device_count(const char* target, size_t* count) {
  return guarded([&] {
    size_t& result = output(count, "count");
    result = count_devices(target);
  });
}

TicStatus tic_device_create(const TicDeviceDesc* desc, TicDevice** device) {
  return guarded([&] {
    TicDevice*& result = output(device, "device");
    result = new TicDevice{create_device(read_desc(desc, "TicDeviceDesc"))};
  });
}

void tic_device_destroy(TicDevice* device) {
  if (device) destroy(*device->device, [&] { delete device; });
}

const TicDeviceInfo* tic_device_info(const TicDevice* device) {
  return device ? &device->device->info() : nullptr;
}

const char* tic_cpu_variant(size_t index) {
  const std::span<const char* const> variants = cpu::runnable_variants();
  return index < variants.size() ? variants[index] : nullptr;
}

TicStatus tic_buffer_create(TicDevice* device, const TicBufferDesc* desc, TicBuffer** buffer) {
  return guarded([&] {
    TicBuffer*& result = output(buffer, "buffer");
    const TicBufferDesc options = read_desc(required(desc, "desc"), "TicBufferDesc");
    const std::shared_ptr<Device>& owner = device_of(device);
    // Leaves devices room to round the size up.
    if (options.size > PTRDIFF_MAX) fail(TIC_OUT_OF_MEMORY, "cannot allocate ", options.size, " bytes");
    std::shared_ptr<Memory> memory = owner->allocate(options.size);
    if (options.data) memory->write(0, host_memory(options.data, options.size), options.size);
    result = new TicBuffer{owner, std::move(memory), options.size};
  });
}

void tic_buffer_destroy(TicBuffer* buffer) {
  if (buffer) destroy(*buffer->device, [&] { delete buffer; });
}

size_t tic_buffer_size(const TicBuffer* buffer) { return buffer ? buffer->size : 0; }

TicStatus tic_buffer_read(TicBuffer* buffer, size_t offset, void* data, size_t size) {
  return guarded([&] { buffer_range(buffer, offset, data, size).read(offset, data, size); });
}

TicStatus tic_buffer_write(TicBuffer* buffer, size_t offset, const void* data, size_t size) {
  return guarded([&] { buffer_range(buffer, offset, data, size).write(offset, data, size); });
}

TicStatus tic_instance_create(TicDevice* device, const TicBundle* bundle, const TicInstanceDesc* desc,
                              TicInstance** instance) {
  return guarded([&] {
    TicInstance*& result = output(instance, "instance");
    const TicInstanceDesc options = read_desc(desc, "TicInstanceDesc", offsetof(TicInstanceDesc, settings));
    const std::shared_ptr<Device>& owner = device_of(device);
    const std::shared_ptr<const Bundle>& source = required(bundle, "bundle")->bundle;
    result = new TicInstance(
        source,
        Instance::create(owner, source,
                         changed_settings(*source, source->values, options.settings, options.setting_count),
                         options));
  });
}

void tic_instance_destroy(TicInstance* instance) {
  if (!instance) return;
  destroy(instance->current->device(), [&] {
    const std::unique_ptr<TicInstance> owned(instance);
    owned->current->finish();
  });
}

TicStatus tic_instance_reload(TicInstance* instance, const TicBundle* bundle) {
  return tic_instance_reload_with(instance, bundle, nullptr);
}

TicStatus tic_instance_reload_with(TicInstance* instance, const TicBundle* bundle,
                                   const TicReloadDesc* desc) {
  return guarded([&] {
    const bool discards = read_desc(desc, "TicReloadDesc").discard;
    Instance& old = instance_of(instance);
    const std::shared_ptr<const Bundle>& source = required(bundle, "bundle")->bundle;
    *instance = TicInstance(source, reload(old, source, discards));
  });
}

TicStatus tic_check_kernel(const TicInstance* instance, const TicKernel* kernel) {
  return guarded([&] { instance_of(instance).code_for(*required(kernel, "kernel")); });
}

TicStatus tic_prepare(TicInstance* instance, const TicKernel* kernel) {
  return guarded([&] { instance_of(instance).prepare(kernel); });
}

TicStatus tic_instance_kernel(const TicInstance* instance, const TicSymbol* symbol,
                              const TicKernel** kernel) {
  return caught([&] {
    const TicKernel*& result = output(kernel, "kernel");
    result = &match_kernel(required(instance, "instance")->current->bundle(), *required(symbol, "symbol"));
  });
}

TicStatus tic_instance_field(const TicInstance* instance, const TicSymbol* symbol, const TicField** field) {
  return guarded([&] {
    const TicField*& result = output(field, "field");
    const size_t index = match_field(instance_of(instance).bundle(), *required(symbol, "symbol")).index;
    result = instance->info->fields[index];
  });
}

TicStatus tic_field_storage(TicInstance* instance, const TicField* field, const TicFieldStorage** storage) {
  return guarded([&] {
    const TicFieldStorage*& result = output(storage, "storage");
    result = &instance_of(instance).storage_of(*required(field, "field"));
  });
}

TicStatus tic_set_seed(TicInstance* instance, uint64_t seed) {
  return guarded([&] { instance_of(instance).set_random_state({seed}); });
}

TicStatus tic_test_ended(TicInstance* instance, bool* ended) {
  return guarded([&] { *required(ended, "ended") = instance_of(instance).has_ended_test(); });
}

TicStatus tic_profile(TicInstance* instance, const TicProfileEntry* const** entries, size_t* count) {
  return guarded([&] {
    output(entries, "entries");
    output(count, "count");
    const std::span<const TicProfileEntry* const> list = instance_of(instance).profile();
    *entries = list.data();
    *count = list.size();
  });
}
