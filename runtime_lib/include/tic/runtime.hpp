// Owning C++17 handles over <tic/runtime.h>, which documents each call. Needs no exceptions or RTTI.
#pragma once

#include <tic/runtime.h>

#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <tic/host_types.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace tic::runtime {

// A TicStatus with its message. Converts to true on success.
class [[nodiscard]] Status {
 public:
  Status() = default;
  // Takes the message from tic_last_error(), so make it straight after the call.
  Status(TicStatus code) : code_(code) {
    if (code != TIC_OK) message_ = tic_last_error();
  }
  Status(TicStatus code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == TIC_OK; }
  explicit operator bool() const { return ok(); }
  TicStatus code() const { return code_; }
  const std::string& message() const { return message_; }

 private:
  TicStatus code_ = TIC_OK;
  std::string message_;
};

// A status and a value. After a failure the value is zero or an empty handle, and calls that are given an
// empty handle fail in turn.
template <class T>
class [[nodiscard]] Result : public Status {
 public:
  Result(Status status, T value) : Status(std::move(status)), value_(std::move(value)) {}

  T& operator*() & { return value_; }
  const T& operator*() const& { return value_; }
  T operator*() && { return std::move(value_); }
  T* operator->() { return &value_; }
  const T* operator->() const { return &value_; }

 private:
  T value_;
};

// One of reflection's lists of pointers, for use in a range-based `for`.
template <class T>
class List {
 public:
  List(const T* const* items, size_t count) : items_(items), count_(count) {}

  const T* const* begin() const { return items_; }
  const T* const* end() const { return items_ + count_; }
  const T* operator[](size_t index) const { return items_[index]; }
  size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }

 private:
  const T* const* items_;
  size_t count_;
};

inline List<TicParameter> parameters(const TicKernel& kernel) {
  return {kernel.parameters, kernel.parameter_count};
}

inline List<TicMember> members(const TicType& type) {
  return {type.members, type.kind == TIC_TYPE_STRUCT ? type.count : 0};
}

struct ScalarSlot {
  TicScalar scalar;
  size_t offset;
};

// Every scalar in a type, in declaration order.
inline std::vector<ScalarSlot> scalars(const TicType& type) {
  std::vector<ScalarSlot> slots(type.scalar_count);
  for (size_t i = 0; i < slots.size(); ++i) slots[i].scalar = tic_type_scalar(&type, i, &slots[i].offset);
  return slots;
}

// A value for a setting: a bool, an integer or a float. `name` must outlive it.
template <class T>
constexpr TicSettingValue setting(const char* name, T value) {
  static_assert(std::is_arithmetic_v<T>, "a setting is a bool, an integer or a float");
  if constexpr (std::is_floating_point_v<T>) {
    return {name, TIC_F64, 0, static_cast<double>(value)};
  } else {
    return {name,
            std::is_same_v<T, bool> ? TIC_BOOL
            : std::is_signed_v<T>   ? TIC_I64
                                    : TIC_U64,
            static_cast<int64_t>(value), 0};
  }
}

// The CPU variants that this machine can run, slowest first.
inline std::vector<std::string> cpu_variants() {
  std::vector<std::string> names;
  while (const char* name = tic_cpu_variant(names.size())) names.emplace_back(name);
  return names;
}

namespace detail {

template <class T, void (*Destroy)(T*)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(T* owned) : handle_(owned) {}

  T* get() const { return handle_.get(); }
  T* release() { return handle_.release(); }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  struct Deleter {
    void operator()(T* handle) const { Destroy(handle); }
  };
  std::unique_ptr<T, Deleter> handle_;
};

template <class Desc>
Desc sized(Desc desc = {}) {
  desc.struct_size = sizeof desc;
  return desc;
}

template <class T>
TicArgument argument(TicArgumentKind kind, std::initializer_list<int64_t> shape) {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "kernels take plain values");
  auto argument = sized<TicArgument>();
  argument.kind = kind;
  argument.scalar = scalar_of<T>();
  argument.rows = Parts<std::remove_cv_t<T>>::rows;
  argument.columns = Parts<std::remove_cv_t<T>>::columns;
  argument.size = sizeof(T);
  argument.read_only = std::is_const_v<T>;
  argument.rank = shape.size();
  for (size_t axis = 0; axis < shape.size() && axis < TIC_MAX_RANK; ++axis) {
    argument.shape[axis] = shape.begin()[axis];
  }
  return argument;
}

template <class T>
TicStatus check_type(const TicType* type, const char* owner) {
  return tic_type_check(type, owner, scalar_of<T>(), Parts<T>::rows, Parts<T>::columns);
}

// A pointer that remembers what it points at. `Void` is void or const void.
template <class Void>
class Data {
 public:
  Data(std::nullptr_t) {}
  template <class T, class = std::enable_if_t<std::is_convertible_v<T*, Void*>>>
  Data(T* pointer) : pointer_(pointer) {
    using Plain = std::remove_cv_t<T>;
    // A pointer to bytes may point at anything.
    if constexpr (!std::is_void_v<T> && !std::is_same_v<Plain, char> && !std::is_same_v<Plain, unsigned char>)
      check_ = check_type<Plain>;
  }

  Void* get() const { return pointer_; }
  // The call that follows reports a null field or kernel.
  TicStatus check(const TicField* field) const { return field ? check(field->type, field->name) : TIC_OK; }
  TicStatus check(const TicKernel* kernel) const {
    return kernel ? check(kernel->result, kernel->name) : TIC_OK;
  }

 private:
  TicStatus check(const TicType* type, const char* owner) const {
    return type && check_ ? check_(type, owner) : TIC_OK;
  }

  Void* pointer_ = nullptr;
  TicStatus (*check_)(const TicType*, const char*) = nullptr;
};

}  // namespace detail

// The wrapper sets `struct_size` in the descriptors that it is given.
class Device : public detail::Handle<TicDevice, tic_device_destroy> {
 public:
  using Handle::Handle;

  static Result<Device> create(const TicDeviceDesc& options = {}) {
    const TicDeviceDesc desc = detail::sized(options);
    TicDevice* device = nullptr;
    Status status = tic_device_create(&desc, &device);
    return {std::move(status), Device(device)};
  }
  static Result<Device> create(const char* target) {
    TicDeviceDesc desc{};
    desc.target = target;
    return create(desc);
  }

  static Result<size_t> count(const char* target) {
    size_t count = 0;
    Status status = tic_device_count(target, &count);
    return {std::move(status), count};
  }

  const TicDeviceInfo& info() const { return *tic_device_info(get()); }
  std::vector<std::string> capabilities() const {
    return {info().capabilities, info().capabilities + info().capability_count};
  }
};

class Bundle : public detail::Handle<TicBundle, tic_bundle_destroy> {
 public:
  using Handle::Handle;

  static Result<Bundle> load(const TicBundleDesc& options) {
    const TicBundleDesc desc = detail::sized(options);
    TicBundle* bundle = nullptr;
    Status status = tic_bundle_load(&desc, &bundle);
    return {std::move(status), Bundle(bundle)};
  }
  static Result<Bundle> load(const std::string& folder) {
    TicBundleDesc desc{};
    desc.path = folder.c_str();
    return load(desc);
  }

  Result<Bundle> with_settings(const std::vector<TicSettingValue>& settings) const {
    TicBundle* bundle = nullptr;
    Status status = tic_bundle_with_settings(get(), settings.data(), settings.size(), &bundle);
    return {std::move(status), Bundle(bundle)};
  }

  const TicBundleInfo& info() const { return *tic_bundle_info(get()); }
  List<TicSetting> settings() const { return {info().settings, info().setting_count}; }
  List<TicTarget> targets() const { return {info().targets, info().target_count}; }
  List<TicKernel> kernels() const { return {info().kernels, info().kernel_count}; }
  List<TicField> fields() const { return {info().fields, info().field_count}; }

  Result<const TicKernel*> find_kernel(const std::string& name) const {
    const TicKernel* kernel = nullptr;
    Status status = tic_bundle_find_kernel(get(), name.c_str(), &kernel);
    return {std::move(status), kernel};
  }
  List<TicNode> nodes() const { return {info().nodes, info().node_count}; }
  Result<const TicNode*> find_node(const std::string& name) const {
    const TicNode* node = nullptr;
    Status status = tic_bundle_find_node(get(), name.c_str(), &node);
    return {std::move(status), node};
  }
  Result<const TicSetting*> find_setting(const std::string& name) const {
    const TicSetting* setting = nullptr;
    Status status = tic_bundle_find_setting(get(), name.c_str(), &setting);
    return {std::move(status), setting};
  }
  Result<const TicField*> find_field(const std::string& name) const {
    const TicField* field = nullptr;
    Status status = tic_bundle_find_field(get(), name.c_str(), &field);
    return {std::move(status), field};
  }
};

class Buffer : public detail::Handle<TicBuffer, tic_buffer_destroy> {
 public:
  using Handle::Handle;

  static Result<Buffer> create(const Device& device, size_t size, const void* data = nullptr) {
    auto desc = detail::sized<TicBufferDesc>();
    desc.size = size;
    desc.data = data;
    TicBuffer* buffer = nullptr;
    Status status = tic_buffer_create(device.get(), &desc, &buffer);
    return {std::move(status), Buffer(buffer)};
  }

  size_t size() const { return tic_buffer_size(get()); }
  Status read(size_t offset, void* data, size_t size) const {
    return tic_buffer_read(get(), offset, data, size);
  }
  Status write(size_t offset, const void* data, size_t size) {
    return tic_buffer_write(get(), offset, data, size);
  }
};

class Snapshot : public detail::Handle<TicSnapshot, tic_snapshot_destroy> {
 public:
  using Handle::Handle;

  size_t size() const { return tic_snapshot_size(get()); }
};

// Arguments point at what they are made from, which must outlive the launch.
template <class T>
TicArgument value(const T& source) {
  TicArgument argument = detail::argument<T>(TIC_ARGUMENT_VALUE, {});
  argument.data = &source;
  return argument;
}
inline TicArgument value(const TicArgument& argument) { return argument; }

template <class T>
TicArgument array(T* data, std::initializer_list<int64_t> shape) {
  TicArgument argument = detail::argument<T>(TIC_ARGUMENT_HOST_ARRAY, shape);
  argument.data = data;
  return argument;
}

// All of a std::vector, std::array, std::span or C array, with rank 1.
template <class Container>
TicArgument array(Container& elements) {
  return array(std::data(elements), {static_cast<int64_t>(std::size(elements))});
}

// A temporary span, whose elements outlive it.
template <class Span, class = std::enable_if_t<detail::is_span<Span>>>
TicArgument array(const Span&& elements) {
  return array(elements);
}

template <class T>
TicArgument array(const Buffer& buffer, std::initializer_list<int64_t> shape, size_t byte_offset = 0) {
  TicArgument argument = detail::argument<T>(TIC_ARGUMENT_BUFFER_ARRAY, shape);
  argument.buffer = buffer.get();
  argument.offset = byte_offset;
  return argument;
}

class Instance : public detail::Handle<TicInstance, tic_instance_destroy> {
 public:
  using Handle::Handle;

  static Result<Instance> create(const Device& device, const Bundle& bundle,
                                 const TicInstanceDesc& options = {}) {
    const TicInstanceDesc desc = detail::sized(options);
    TicInstance* instance = nullptr;
    Status status = tic_instance_create(device.get(), bundle.get(), &desc, &instance);
    return {std::move(status), Instance(instance)};
  }
  // As in create_with(device, bundle, {setting("width", 640)}).
  static Result<Instance> create_with(const Device& device, const Bundle& bundle,
                                      const std::vector<TicSettingValue>& settings,
                                      TicInstanceDesc options = {}) {
    options.settings = settings.data();
    options.setting_count = settings.size();
    return create(device, bundle, options);
  }

  // These have the instance's own values, shapes and capacities.
  const TicBundleInfo& info() const { return *tic_instance_info(get()); }
  List<TicSetting> settings() const { return {info().settings, info().setting_count}; }
  List<TicField> fields() const { return {info().fields, info().field_count}; }
  List<TicNode> nodes() const { return {info().nodes, info().node_count}; }

  Result<TicSettingValue> setting(const std::string& name) const {
    TicSettingValue value{};
    Status status = tic_instance_setting(get(), name.c_str(), &value);
    return {std::move(status), value};
  }
  Status resize(const std::vector<TicSettingValue>& settings) {
    return tic_instance_resize(get(), settings.data(), settings.size());
  }

  // An argument for a kernel of another instance, which uses the field in place.
  TicArgument view(const TicField* field) {
    auto argument = detail::sized<TicArgument>();
    argument.kind = TIC_ARGUMENT_FIELD;
    argument.view = {get(), field, nullptr};
    return argument;
  }

  // Each argument is a plain value or a TicArgument: launch(kernel, array(wind), 0.1f).
  template <class... Arguments>
  Status launch(const TicKernel* kernel, const Arguments&... arguments) {
    const TicArgument list[] = {runtime::value(arguments)..., TicArgument{}};
    return launch_list(kernel, list, sizeof...(arguments));
  }
  Status launch_list(const TicKernel* kernel, const TicArgument* arguments, size_t count) {
    return tic_launch(get(), kernel, arguments, count);
  }

  // Launches, waits and gives the result.
  template <class T, class... Arguments>
  Result<T> call(const TicKernel* kernel, const Arguments&... arguments) {
    T result{};
    Status status = kernel && kernel->result ? detail::check_type<T>(kernel->result, kernel->name) : TIC_OK;
    if (status) status = launch(kernel, arguments...);
    if (status) status = tic_read_ticket(get(), kernel, tic_result_ticket(get()), &result, sizeof result);
    return {std::move(status), result};
  }

  Status wait() { return tic_wait(get()); }
  // The value says whether the launches have ended.
  Result<bool> poll() {
    bool done = false;
    Status status = tic_poll(get(), &done);
    return {std::move(status), done};
  }

  // In these, `size` is in bytes. `data` points at the type itself or at its numbers, or is a pointer to void
  // or to bytes.
  Status read_result(const TicKernel* kernel, detail::Data<void> data, size_t size) {
    const TicStatus checked = data.check(kernel);
    return checked != TIC_OK ? checked : tic_read_result(get(), kernel, data.get(), size);
  }
  Status read_field(const TicField* field, detail::Data<void> data, size_t size) {
    const TicStatus checked = data.check(field);
    return checked != TIC_OK ? checked : tic_read_field(get(), field, data.get(), size);
  }
  Status write_field(const TicField* field, detail::Data<const void> data, size_t size) {
    const TicStatus checked = data.check(field);
    return checked != TIC_OK ? checked : tic_write_field(get(), field, data.get(), size);
  }
  Status read_region(const TicField* field, const int64_t* first, const int64_t* extents,
                     detail::Data<void> data, size_t size) {
    const TicStatus checked = data.check(field);
    return checked != TIC_OK ? checked : tic_read_region(get(), field, first, extents, data.get(), size);
  }
  Status write_region(const TicField* field, const int64_t* first, const int64_t* extents,
                      detail::Data<const void> data, size_t size) {
    const TicStatus checked = data.check(field);
    return checked != TIC_OK ? checked : tic_write_region(get(), field, first, extents, data.get(), size);
  }

  // Gives how many there are, however few fit.
  Result<size_t> active_cells(const TicNode* node, int32_t* coordinates = nullptr, size_t room = 0) {
    size_t count = 0;
    Status status = tic_active_cells(get(), node, coordinates, room, &count);
    return {std::move(status), count};
  }
  Status save(const std::string& path) { return tic_instance_save(get(), path.c_str()); }
  Status load(const std::string& path) { return tic_instance_load(get(), path.c_str()); }
  // `snapshot` may be empty. Otherwise its memory is used again.
  Status take(Snapshot& snapshot) {
    if (snapshot) return tic_snapshot_take(get(), snapshot.get());
    TicSnapshot* made = nullptr;
    Status status = tic_snapshot_create(get(), &made);
    snapshot = Snapshot(made);
    return status;
  }
  Status restore(const Snapshot& snapshot) { return tic_snapshot_restore(get(), snapshot.get()); }
  Result<uint64_t> state_hash() {
    uint64_t hash = 0;
    Status status = tic_state_hash(get(), &hash);
    return {std::move(status), hash};
  }
  // The value is a ticket for the next call.
  Result<uint64_t> launch_state_hash() {
    uint64_t ticket = 0;
    Status status = tic_launch_state_hash(get(), &ticket);
    return {std::move(status), ticket};
  }
  Result<uint64_t> read_state_hash(uint64_t ticket) {
    uint64_t hash = 0;
    Status status = tic_read_state_hash(get(), ticket, &hash);
    return {std::move(status), hash};
  }
  Result<const TicFieldStorage*> field_storage(const TicField* field) {
    const TicFieldStorage* storage = nullptr;
    Status status = tic_field_storage(get(), field, &storage);
    return {std::move(status), storage};
  }
  Status reload(const Bundle& bundle, const TicReloadDesc& options = {}) {
    const TicReloadDesc desc = detail::sized(options);
    return tic_instance_reload_with(get(), bundle.get(), &desc);
  }
  Status check_kernel(const TicKernel* kernel) const { return tic_check_kernel(get(), kernel); }
  Status prepare(const TicKernel* kernel = nullptr) { return tic_prepare(get(), kernel); }
  Status set_seed(uint64_t seed) { return tic_set_seed(get(), seed); }

  Result<List<TicProfileEntry>> profile() {
    const TicProfileEntry* const* entries = nullptr;
    size_t count = 0;
    Status status = tic_profile(get(), &entries, &count);
    return {std::move(status), {entries, count}};
  }
};

}  // namespace tic::runtime
