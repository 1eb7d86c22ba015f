// What the headers that tic generates are made of. C++17; needs no exceptions or RTTI.
#pragma once

#include <array>
#include <iterator>
#include <new>
#include <tic/runtime.hpp>

// Stops the host's build if one of the engine's types is not as the kernels saw it. All compilers can take
// the offsets in a class without virtual bases.
#define TIC_LAYOUT_MESSAGE(name) \
  "'" name "' has another layout here than in the kernels; build both with the same headers and macros"
#define TIC_LAYOUT_ASSERTION(name, ...) static_assert(__VA_ARGS__, TIC_LAYOUT_MESSAGE(name));
#ifdef __GNUC__
#define TIC_QUIETLY(...)                                                                  \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"") \
      _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")                     \
          __VA_ARGS__ _Pragma("GCC diagnostic pop")
// An explicit instantiation may name private members.
#define TIC_ASSERT_HIDDEN(check, ...) TIC_QUIETLY(extern template struct check<__VA_ARGS__>;)
#else
#define TIC_QUIETLY(...) __VA_ARGS__
#define TIC_ASSERT_HIDDEN(check, ...)
#endif
#define TIC_ASSERT_LAYOUT(name, ...) TIC_QUIETLY(TIC_LAYOUT_ASSERTION(name, __VA_ARGS__))
// No constant can tell where a bit-field lies, so `load_bundle` does.
#define TIC_CHECK_BITS(name, Type, member, first, width)                                                \
  TIC_QUIETLY(if (!::tic::runtime::detail::has_bits_at<Type>(first, width, [](const Type& tic_object) { \
                    return tic_object.member != decltype(tic_object.member){};                          \
                  })) return {{TIC_BAD_BUNDLE, TIC_LAYOUT_MESSAGE(name)}, {}};)

namespace tic::runtime {

// An instance that only one header's kernels and fields take.
template <class Header>
class InstanceOf : public Instance {
 public:
  using Instance::Instance;

  static Result<InstanceOf> create(const Device& device, const Bundle& bundle,
                                   const TicInstanceDesc& options = {}) {
    Result<Instance> plain = Instance::create(device, bundle, options);
    InstanceOf typed(plain->release());
    return {std::move(plain), std::move(typed)};
  }
};

namespace detail {

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;

template <class T, class Value>
inline constexpr bool can_set =
    std::is_same_v<T, Value> || (is_integer<T> && is_integer<Value>) ||
    (std::is_floating_point_v<T> && (is_integer<Value> || std::is_floating_point_v<Value>));

}  // namespace detail

// A member of a header's `Settings`: a value for the setting, or none. The runtime checks its range.
template <class T>
class Given {
 public:
  constexpr Given() = default;
  template <class Value, class = std::enable_if_t<detail::can_set<T, Value>>>
  constexpr Given(Value value) {
    if constexpr (std::is_enum_v<Value>) {
      value_ = setting(nullptr, static_cast<std::underlying_type_t<Value>>(value));
    } else {
      value_ = setting(nullptr, value);
    }
  }

  void add_to(std::vector<TicSettingValue>& list, const char* name) const {
    if (value_.scalar != TIC_SCALAR_NONE) list.emplace_back(value_).name = name;
  }

 private:
  TicSettingValue value_{};
};

// The instance of a header that has settings. `tic_list` gives those that have a value.
template <class Header, class AllSettings>
class InstanceWith : public InstanceOf<Header> {
 public:
  using Settings = AllSettings;
  using InstanceOf<Header>::InstanceOf;

  static Result<InstanceWith> create(const Device& device, const Bundle& bundle,
                                     const TicInstanceDesc& options = {}) {
    return typed(Instance::create(device, bundle, options));
  }
  // Settings without a value have their defaults.
  static Result<InstanceWith> create(const Device& device, const Bundle& bundle, const Settings& settings,
                                     const TicInstanceDesc& options = {}) {
    return typed(Instance::create_with(device, bundle, tic_list(settings), options));
  }

  // Settings without a value stay as they are.
  Status resize(const Settings& settings) { return Instance::resize(tic_list(settings)); }

 private:
  static Result<InstanceWith> typed(Result<Instance> plain) {
    InstanceWith instance(plain->release());
    return {std::move(plain), std::move(instance)};
  }
};

template <class Header, class T>
class SettingOf {
 public:
  using Value = T;

  constexpr explicit SettingOf(const char* name) : name_(name) {}

  Result<T> get(const InstanceOf<Header>& instance) const {
    TicSettingValue value{};
    TicStatus code = tic_instance_setting(instance.get(), name_, &value);
    for (size_t i = 0; code == TIC_OK && i < instance.settings().size(); ++i) {
      const TicSetting* each = instance.settings()[i];
      if (each->name == value.name) code = detail::check_type<T>(each->type, name_);
    }
    if (code != TIC_OK) value = {};
    if constexpr (std::is_floating_point_v<T>) {
      return {code, static_cast<T>(value.real)};
    } else {
      return {code, static_cast<T>(value.integer)};
    }
  }
  // Resizes the instance.
  Status set(InstanceOf<Header>& instance, Given<T> value) const {
    std::vector<TicSettingValue> list;
    value.add_to(list, name_);
    return instance.resize(list);
  }

 private:
  const char* name_;
};

// A field of an instance, to pass to a kernel of another.
template <class T, size_t Rank>
struct FieldView {
  TicFieldView place;
};

namespace detail {

// For a result, whose type may have no default constructor.
template <class T>
T blank() {
  if constexpr (std::is_default_constructible_v<T>) {
    return T();
  } else {
    alignas(T) unsigned char bytes[sizeof(T)]{};
    return *std::launder(reinterpret_cast<T*>(bytes));
  }
}

template <class T, class IsSet>
bool has_bits_at(size_t first, size_t width, const IsSet& is_set) {
  struct alignas(T) Bytes {
    unsigned char all[sizeof(T)];
  };
  const auto bytes = std::make_unique<Bytes>();
  const auto is_set_with = [&](bool others, size_t from, size_t count) {
    for (unsigned char& byte : bytes->all) byte = others ? 0xff : 0;
    for (size_t bit = from; bit != from + count; ++bit)
      bytes->all[bit / 8] = static_cast<unsigned char>(bytes->all[bit / 8] ^ (1U << bit % 8));
    return is_set(*std::launder(reinterpret_cast<const T*>(bytes->all)));
  };
  return !is_set_with(true, first, width) && is_set_with(false, first, 1) &&
         is_set_with(false, first + width - 1, 1);
}

// The header has asserted a struct's layout, and what `scalar_of` guesses of a union or a bit-field could be
// wrong.
template <class T>
TicArgument typed_argument(TicArgumentKind kind, std::initializer_list<int64_t> shape) {
  struct Bytes {
    std::byte all[sizeof(T)];
  };
  constexpr bool is_struct = !std::is_scalar_v<T> && Parts<std::remove_cv_t<T>>::rows == 0;
  TicArgument result = argument<std::conditional_t<is_struct, Bytes, T>>(kind, shape);
  result.read_only = std::is_const_v<T>;
  return result;
}

template <class T>
TicArgument typed_value(const T& source) {
  TicArgument result = typed_argument<T>(TIC_ARGUMENT_VALUE, {});
  result.data = std::addressof(source);
  return result;
}
inline TicArgument typed_value(const TicArgument& argument) { return argument; }

// Each header may declare its own copy of a struct or an enum. The launch compares their members.
template <class A, class B>
inline constexpr bool may_be_alike =
    std::is_same_v<A, B> || (sizeof(A) == sizeof(B) && std::is_enum_v<A> && std::is_enum_v<B>) ||
    (sizeof(A) == sizeof(B) && std::is_class_v<A> && std::is_class_v<B> && scalar_of<A>() == scalar_of<B>());

template <class Container>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

// Such as `long long` and `int64_t`, or `char` and a byte of either sign.
template <class Given, class T>
constexpr bool is_same_integer() {
  using Plain = std::remove_const_t<Given>;
  if constexpr (is_integer<Plain> && is_integer<std::remove_const_t<T>>) {
    return sizeof(Plain) == sizeof(T) && (std::is_const_v<T> || !std::is_const_v<Given>) &&
           (std::is_signed_v<Plain> == std::is_signed_v<T> || std::is_same_v<Plain, char>);
  } else {
    return false;
  }
}

template <class T, class Container>
T* data_of(Container& elements) {
  return reinterpret_cast<T*>(std::data(elements));
}

// Whether a container's elements can stand for Ts. A temporary cannot be written to, unless it is a span,
// whose elements are not its own.
template <class Container, class T>
using IfHolds = std::enable_if_t<(std::is_convertible_v<ElementOf<Container> (*)[], T (*)[]> ||
                                  is_same_integer<ElementOf<Container>, T>()) &&
                                 (std::is_const_v<T> || std::is_lvalue_reference_v<Container> ||
                                  !std::is_const_v<ElementOf<const std::remove_reference_t<Container>>>)>;

// A pointer to these converts to one to Ts, but they lie further apart.
template <class Derived, class T>
using IfExtends = std::enable_if_t<std::is_base_of_v<T, Derived> && sizeof(Derived) != sizeof(T)>;

template <class... Extent>
using IfIntegers = std::enable_if_t<((std::is_integral_v<Extent> || std::is_enum_v<Extent>) && ...)>;

// Extents are given outermost first for an array, and width first for a texture.
template <class T, size_t Rank, bool IsTexture>
class View {
 public:
  // An empty array, for a member of a struct that is filled in later.
  View() : argument_(typed_argument<T>(TIC_ARGUMENT_HOST_ARRAY, {})) { argument_.rank = Rank; }

  template <class Container, class = IfHolds<Container, T>>
  View(Container&& elements)
      : View(data_of<T>(elements), std::size(elements)) {}  // NOLINT(bugprone-forwarding-reference-overload)

  template <class First, class... Rest, class = IfIntegers<First, Rest...>>
  View(T* data, First first, Rest... rest) : argument_(shaped(TIC_ARGUMENT_HOST_ARRAY, first, rest...)) {
    argument_.data = data;
  }
  template <class Derived, class... Extent, class = IfExtends<Derived, T>>
  View(Derived* data, Extent... extents) = delete;

  template <class Writable, class = std::enable_if_t<std::is_same_v<const Writable, T>>>
  View(const View<Writable, Rank, IsTexture>& writable) : argument_(writable.argument()) {
    argument_.read_only = true;
  }

  template <class... Extent, class = IfIntegers<Extent...>>
  View(const Buffer& buffer, Extent... extents) : argument_(shaped(TIC_ARGUMENT_BUFFER_ARRAY, extents...)) {
    argument_.buffer = buffer.get();
  }

  template <class Element, class = std::enable_if_t<may_be_alike<Element, std::remove_const_t<T>>>>
  View(const FieldView<Element, Rank>& field) : argument_(sized<TicArgument>()) {
    argument_.kind = TIC_ARGUMENT_FIELD;
    argument_.read_only = std::is_const_v<T>;
    argument_.view = field.place;
  }

  // The same extents, further into the buffer.
  View at_offset(size_t bytes) const {
    View moved = *this;
    moved.argument_.offset = bytes;
    return moved;
  }

  // For a texture whose data go on past one level of one layer.
  View with_levels(uint32_t levels, uint32_t layers = 1) const {
    static_assert(IsTexture, "only a texture has levels and layers");
    View stacked = *this;
    stacked.argument_.levels = levels;
    stacked.argument_.layers = layers;
    return stacked;
  }

  const TicArgument& argument() const { return argument_; }

 private:
  template <class... Extent>
  static TicArgument shaped(TicArgumentKind kind, Extent... extents) {
    static_assert(sizeof...(Extent) == Rank, "give one extent for each axis, as in {data, rows, columns}");
    TicArgument result = typed_argument<T>(kind, {static_cast<int64_t>(extents)...});
    if constexpr (IsTexture) std::swap(result.shape[0], result.shape[Rank - 1]);
    return result;
  }

  TicArgument argument_;
};

template <class... Arguments>
TicStatus launch(Instance& instance, const TicSymbol& symbol, const Arguments&... arguments) {
  const TicKernel* kernel = nullptr;
  const TicStatus found = tic_instance_kernel(instance.get(), &symbol, &kernel);
  if (found != TIC_OK) return found;
  if constexpr (sizeof...(Arguments) == 0) {
    return tic_launch(instance.get(), kernel, nullptr, 0);
  } else {
    const TicArgument list[] = {typed_value(arguments)...};
    return tic_launch(instance.get(), kernel, list, sizeof...(Arguments));
  }
}

inline Result<Bundle> load(const char* folder, const TicEmbeddedBundle* embedded,
                           const TicInterface& expected) {
  TicBundleDesc desc{};
  desc.path = folder;
  desc.embedded = embedded;
  desc.expected = &expected;
  return Bundle::load(desc);
}

}  // namespace detail

// From a container if its rank is 1, from {pointer, extents...} or {buffer, extents...}, or from a field's
// view.
template <class T, size_t Rank>
using ArrayView = detail::View<T, Rank, false>;
template <class Texel, size_t Rank>
using TextureView = detail::View<Texel, Rank, true>;

// The status of a launch that has a result. The instance must outlive it.
template <class T>
class [[nodiscard]] Launched : public Status {
 public:
  Launched(Status status, Instance& instance, const TicSymbol& symbol)
      : Status(std::move(status)),
        instance_(instance.get()),
        symbol_(&symbol),
        ticket_(tic_result_ticket(instance_)) {}

  // Waits for the launch. Fails if a later launch has replaced the result, or if the launch was recorded and
  // its frame has not been retired.
  Result<T> result() const {
    T value = detail::blank<T>();
    if (!ok()) return {*this, value};
    const TicKernel* kernel = nullptr;
    TicStatus code = tic_instance_kernel(instance_, symbol_, &kernel);
    if (code == TIC_OK)
      code = tic_read_ticket(instance_, kernel, ticket_, std::addressof(value), sizeof value);
    return {code, value};
  }

 private:
  TicInstance* instance_;
  const TicSymbol* symbol_;
  uint64_t ticket_;
};

// A field, as a packed row-major array of T. A texture's extents are reversed, as (height, width).
template <class Header, class T, size_t Rank>
class ResizableFieldOf {
 public:
  using Element = T;

  constexpr explicit ResizableFieldOf(const TicSymbol& symbol) : symbol_(&symbol) {}

  // Both are zero if the instance has lost the field in a reload.
  std::array<int64_t, Rank> shape_in(const InstanceOf<Header>& instance) const {
    std::array<int64_t, Rank> extents{};
    const TicField* field = nullptr;
    tic_instance_field(instance.get(), symbol_, &field);
    for (size_t axis = 0; field && axis != Rank; ++axis) extents[axis] = field->shape[axis];
    return extents;
  }
  size_t count_in(const InstanceOf<Header>& instance) const {
    const TicField* field = nullptr;
    return tic_instance_field(instance.get(), symbol_, &field) == TIC_OK ? field->size / sizeof(T) : 0;
  }

  FieldView<T, Rank> view(InstanceOf<Header>& instance) const { return {{instance.get(), nullptr, symbol_}}; }

  Status read(InstanceOf<Header>& instance, T* data, size_t elements) const {
    return on_field(instance, [&](const TicField* field) {
      return tic_read_field(instance.get(), field, data, elements * sizeof(T));
    });
  }
  Status write(InstanceOf<Header>& instance, const T* data, size_t elements) const {
    return on_field(instance, [&](const TicField* field) {
      return tic_write_field(instance.get(), field, data, elements * sizeof(T));
    });
  }

  template <class Derived, class = detail::IfExtends<Derived, T>>
  Status read(InstanceOf<Header>& instance, Derived* data, size_t elements) const = delete;
  template <class Derived, class = detail::IfExtends<Derived, T>>
  Status write(InstanceOf<Header>& instance, const Derived* data, size_t elements) const = delete;

  template <class Container, class = detail::IfHolds<Container, T>>
  Status read(InstanceOf<Header>& instance, Container&& elements) const {
    return read(instance, detail::data_of<T>(elements), std::size(elements));
  }
  template <class Container, class = detail::IfHolds<const Container&, const T>>
  Status write(InstanceOf<Header>& instance, const Container& elements) const {
    return write(instance, detail::data_of<const T>(elements), std::size(elements));
  }

  Result<const TicFieldStorage*> storage(InstanceOf<Header>& instance) const {
    const TicFieldStorage* found = nullptr;
    Status status = on_field(
        instance, [&](const TicField* field) { return tic_field_storage(instance.get(), field, &found); });
    return {std::move(status), found};
  }

 private:
  template <class Action>
  Status on_field(Instance& instance, const Action& action) const {
    const TicField* field = nullptr;
    const TicStatus found = tic_instance_field(instance.get(), symbol_, &field);
    return found == TIC_OK ? Status(action(field)) : Status(found);
  }

  const TicSymbol* symbol_;
};

// One whose shape follows no setting.
template <class Header, class T, int64_t... Extents>
class FieldOf : public ResizableFieldOf<Header, T, sizeof...(Extents)> {
 public:
  static constexpr std::array<int64_t, sizeof...(Extents)> shape{Extents...};
  static constexpr size_t count = (size_t{1} * ... * Extents);

  using ResizableFieldOf<Header, T, sizeof...(Extents)>::ResizableFieldOf;

  Result<T> get(InstanceOf<Header>& instance) const {
    static_assert(count == 1, "'get' is for a field of one value; use 'read'");
    T value = detail::blank<T>();
    Status status = this->read(instance, std::addressof(value), 1);
    return {std::move(status), value};
  }
  Status set(InstanceOf<Header>& instance, const T& value) const {
    static_assert(count == 1, "'set' is for a field of one value; use 'write'");
    return this->write(instance, std::addressof(value), 1);
  }
};

}  // namespace tic::runtime
