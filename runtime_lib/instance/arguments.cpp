#include "instance/arguments.h"

#include <algorithm>

#include "bytes.h"
#include "error.h"
#include "instance/field_view.h"
#include "instance/host_writes.h"
#include "instance/instance.h"

namespace tic::rt {
namespace {

// Of the first release's TicArgument, which ended before `rows`.
constexpr size_t oldest_argument_size = offsetof(TicArgument, rows);

bool has_other_scalar(const TicType& type, TicScalar scalar) {
  return scalar != TIC_SCALAR_NONE && scalar != type.scalar;
}

// A vector is one column. A struct or an array has no shape to differ in.
bool has_other_shape(const TicType& type, size_t rows, size_t columns) {
  if (rows == 0) return false;
  if (type.kind == TIC_TYPE_MATRIX) return rows != type.rows || columns != type.columns;
  return type.kind == TIC_TYPE_VECTOR && (rows != type.count || columns != 1);
}

// One argument beside its parameter.
class ArgumentCheck {
 public:
  ArgumentCheck(const Kernel& kernel, size_t position, const TicArgument& argument)
      : kernel_(kernel),
        position_(position),
        parameter_(kernel.parameter(position)),
        type_(internal(parameter_.type)),
        argument_(argument) {}

  void pack_value(std::byte* block) const {
    if (argument_.kind != TIC_ARGUMENT_VALUE)
      reject("must be a value of type ", type_.name, ", not ", given_kind());
    check_type();
    if (!argument_.data) reject("has a null data pointer");
    HostWrites::settle(argument_.data, type_.size);
    std::memcpy(block + parameter_.offset, argument_.data, type_.size);
  }

  ArrayView pack_array(std::byte* block, const Instance& callee) const {
    if (argument_.kind == TIC_ARGUMENT_FIELD && argument_.struct_size > oldest_argument_size)
      return pack_field(block, callee);
    if (argument_.kind != TIC_ARGUMENT_HOST_ARRAY && argument_.kind != TIC_ARGUMENT_BUFFER_ARRAY) {
      if (is_texture())
        reject("must be a texture of ", format_name(parameter_.format), ", not ", given_kind());
      reject("must be an array of ", type_.name, ", not ", given_kind());
    }
    check_type();
    if (parameter_.writable && argument_.read_only) reject("is read-only, but the kernel may write it");
    const size_t size = pack_shape(block + parameter_.offset);
    if (is_texture()) return pack_texture(block + parameter_.offset, size, callee);
    return argument_.kind == TIC_ARGUMENT_HOST_ARRAY ? host_view(size) : buffer_view(size, callee.device());
  }

 private:
  [[noreturn, gnu::cold, gnu::noinline]] void reject(const auto&... problem) const {
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel_.name, "': argument ", position_ + 1, " ('",
         parameter_.name, "') ", problem...);
  }

  [[gnu::noinline]] ArrayView pack_field(std::byte* block, const Instance& callee) const {
    TicArgument array{};
    try {
      array = as_buffer_array(argument_, parameter_, callee);
    } catch (const Error& error) {
      reject(error.message);
    }
    return ArgumentCheck(kernel_, position_, array).pack_array(block, callee);
  }

  // `size` is that of level 0.
  [[gnu::noinline, gnu::cold]] ArrayView pack_texture(std::byte* extents, size_t size,
                                                      const Instance& callee) const {
    const bool is_on_host = argument_.kind == TIC_ARGUMENT_HOST_ARRAY;
    const int64_t extent = argument_.shape[0];
    TextureShape shape = texture_shape(parameter_.format, argument_.shape, argument_.rank, extent);
    if (!is_on_host && argument_.buffer && argument_.buffer->image.format != TIC_FORMAT_NONE) {
      shape.levels = argument_.buffer->image.levels;
      shape.layers = argument_.buffer->image.layers;
    } else if (argument_.struct_size > oldest_argument_size) {
      shape.levels = std::max(argument_.levels, 1u);
      shape.layers = std::max(argument_.layers, 1u);
    }
    if (shape.levels > most_levels(argument_.shape, argument_.rank) ||
        (shape.layers > 1 && argument_.rank != 2))
      reject("cannot have ", shape.levels, " levels and ", shape.layers,
             " layers with the extents that it was given");
    if (!parameter_.has_levels) shape.levels = 1;
    if (!parameter_.has_layers) shape.layers = 1;
    shape.is_layered = parameter_.has_layers;
    const size_t rows = saturating_multiply(start_of_level(extent, shape.levels), shape.layers);
    size = saturating_multiply(size / extent, rows);
    check_size(size);
    store(extents, static_cast<int32_t>(rows));
    const uint32_t stack[] = {static_cast<uint32_t>(extent), shape.levels, shape.layers};
    if (parameter_.has_levels) std::memcpy(extents + parameter_.rank * sizeof(int32_t), stack, sizeof stack);
    ArrayView view = is_on_host ? host_view(size) : buffer_view(size, callee.device());
    view.texture = shape;
    return view;
  }

  bool is_texture() const { return parameter_.format != TIC_FORMAT_NONE; }

  const char* given_kind() const {
    switch (argument_.kind) {
      case TIC_ARGUMENT_VALUE: return "a value";
      case TIC_ARGUMENT_HOST_ARRAY:
      case TIC_ARGUMENT_BUFFER_ARRAY: return "an array";
      case TIC_ARGUMENT_FIELD: return "a field";
      default: return "an unknown kind of argument";
    }
  }

  [[gnu::cold]] std::string wanted_type() const {
    if (is_texture()) return concat(format_name(parameter_.format), " texels of type ", type_.name);
    return concat(parameter_.kind == TIC_PARAMETER_ARRAY ? "elements of type " : "type ", type_.name);
  }

  void check_type() const {
    if (has_other_scalar(type_, argument_.scalar))
      reject("must have ", wanted_type(), ", not ", scalar_name(argument_.scalar));
    if (argument_.size != type_.size) {
      reject("must have ", wanted_type(), ", of ", type_.size, " bytes, not ", argument_.size, " bytes");
    }
    if (argument_.struct_size > oldest_argument_size &&
        has_other_shape(type_, argument_.rows, argument_.columns))
      reject("must have ", wanted_type(), ", not ",
             mismatch(type_, TIC_SCALAR_NONE, argument_.rows, argument_.columns));
  }

  // Gives the array's size in bytes.
  size_t pack_shape(std::byte* extents) const {
    if (argument_.rank != parameter_.rank)
      reject("must have rank ", parameter_.rank, ", not ", argument_.rank);
    size_t size = type_.size;
    for (size_t axis = 0; axis < parameter_.rank; ++axis) {
      const int64_t extent = argument_.shape[axis];
      if (extent < 0) reject("has the negative extent ", extent, " on axis ", axis);
      // Sampling clamps to an edge texel, so there has to be one.
      if (extent == 0 && is_texture()) reject("is a texture, so it cannot have the extent 0 on axis ", axis);
      if (extent > INT32_MAX)
        reject("is too large: the extent ", extent, " on axis ", axis, " is not an int");
      store(extents + axis * sizeof(int32_t), static_cast<int32_t>(extent));
      size = saturating_multiply(size, extent);
    }
    check_size(size);
    return size;
  }

  void check_size(size_t size) const {
    const size_t limit = std::max<size_t>(type_.smallest_scalar, 1) << 31;
    if (size >= limit) reject("is too large: an array of ", type_.name, " must be under ", limit, " bytes");
  }

  ArrayView host_view(size_t size) const {
    if (argument_.offset != 0) reject("has an offset, which only an array in a buffer can have");
    if (!argument_.data && size > 0) reject("has a null data pointer");
    check_alignment(reinterpret_cast<uintptr_t>(argument_.data), "address");
    auto* data = static_cast<std::byte*>(const_cast<void*>(argument_.data));
    return {.host = data, .size = size, .writable = parameter_.writable};
  }

  ArrayView buffer_view(size_t size, const Device& device) const {
    const TicBuffer* buffer = argument_.buffer;
    if (!buffer) reject("has a null buffer");
    if (buffer->device.get() != &device) reject("is in a buffer of another device");
    const bool is_image = buffer->image.format != TIC_FORMAT_NONE;
    if (is_image) check_image(buffer->image);
    check_alignment(argument_.offset, "offset");
    if (!fits(argument_.offset, size, is_image ? size : buffer->size)) {
      reject("needs ", size, " bytes at offset ", argument_.offset, ", but its buffer has ", buffer->size);
    }
    return {.buffer = buffer, .offset = argument_.offset, .size = size, .writable = parameter_.writable};
  }

  void check_image(const TicImageShape& image) const {
    if (image.format != parameter_.format)
      reject("must have ", wanted_type(), ", but is an image of ", format_name(image.format));
    const std::array<int64_t, 3> extents{image.width, image.height, image.depth};
    for (size_t axis = 0; axis < extents.size(); ++axis) {
      if (extents[axis] != (axis < argument_.rank ? argument_.shape[argument_.rank - 1 - axis] : 0))
        reject("must have its image's extents, ", image.width, " x ", image.height, " x ", image.depth);
    }
  }

  void check_alignment(size_t address, const char* noun) const {
    // Kernels access a texel's channels together, up to a word at a time.
    const size_t alignment = is_texture() ? std::min(type_.size, word_size) : type_.alignment;
    if ((address & (alignment - 1)) != 0)
      reject("is misaligned: its ", noun, " must be a multiple of ", alignment);
  }

  const Kernel& kernel_;
  size_t position_;
  const Parameter& parameter_;
  const Type& type_;
  const TicArgument& argument_;
};

void check_overlaps(const Kernel& kernel, std::span<const ArrayView> arrays) {
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (!arrays[i].writable) continue;
    for (size_t j = 0; j < arrays.size(); ++j) {
      if (i != j && arrays[i].extent().overlaps(arrays[j].extent())) {
        fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "': array '", kernel.arrays[i]->name,
             "' is written, so it must not overlap array '", kernel.arrays[j]->name, "'");
      }
    }
  }
}

[[noreturn]] void reject_count(const Kernel& kernel, size_t count) {
  std::vector<std::string_view> names;
  names.reserve(kernel.parameter_count);
  for (size_t i = 0; i < kernel.parameter_count; ++i) names.emplace_back(kernel.parameter(i).name);
  fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "' takes ", names.size(),
       names.size() == 1 ? " argument" : " arguments",
       names.empty() ? "" : concat(" (", comma_list(names), ")"), ", not ", count);
}

}  // namespace

void check_struct_size(const void* data, size_t given, size_t known, const char* name) {
  if (given == known) return;
  constexpr size_t largest_believable = 4096;
  if (given < known || given > largest_believable || given % alignof(size_t) != 0) {
    fail(TIC_INVALID_ARGUMENT, name, "::struct_size is ", given, "; set it to sizeof(", name, ")");
  }
  const auto* bytes = static_cast<const std::byte*>(data);
  if (std::any_of(bytes + known, bytes + given, [](std::byte byte) { return byte != std::byte{0}; })) {
    fail(TIC_UNSUPPORTED, name, " uses members that are newer than this runtime");
  }
}

std::string mismatch(const TicType& type, TicScalar scalar, size_t rows, size_t columns) {
  if (has_other_scalar(type, scalar)) return scalar_name(scalar);
  if (!has_other_shape(type, rows, columns)) return {};
  return columns == 1 ? concat("a vector of ", rows) : concat("a matrix of ", rows, " x ", columns);
}

ArgumentPacker::ArgumentPacker(const Bundle& bundle, const Target& target) {
  size_t block_size = 1, array_count = 0;
  for (size_t i = 0; i < bundle.kernel_count; ++i) {
    block_size = std::max(block_size, target.code(i).argument_size);
    array_count = std::max(array_count, bundle.kernel(i).arrays.size());
  }
  block_.resize(round_up(block_size, word_size));
  arrays_.resize(array_count);
}

Launch ArgumentPacker::pack(const Kernel& kernel, const KernelCode& code, const TicArgument* arguments,
                            size_t count, const Instance& callee) {
  if (count != kernel.parameter_count) reject_count(kernel, count);
  if (count > 0 && !arguments)
    fail(TIC_INVALID_ARGUMENT, "kernel '", kernel.name, "': the argument list is null");
  // The caller's TicArgument may be another size than ours, so its own size gives the step.
  const auto* next = reinterpret_cast<const std::byte*>(arguments);
  for (size_t i = 0; i < count; ++i) {
    const auto& argument = *reinterpret_cast<const TicArgument*>(next);
    if (argument.struct_size != oldest_argument_size)
      check_struct_size(&argument, argument.struct_size, sizeof argument, "TicArgument");
    next += argument.struct_size;

    const ArgumentCheck check(kernel, i, argument);
    const Parameter& parameter = kernel.parameter(i);
    if (parameter.kind == TIC_PARAMETER_ARRAY) {
      arrays_[parameter.slot] = check.pack_array(block_.data(), callee);
    } else {
      check.pack_value(block_.data());
    }
  }
  const std::span<const ArrayView> arrays(arrays_.data(), kernel.arrays.size());
  if (arrays.size() > 1) check_overlaps(kernel, arrays);
  return {kernel, code, block_.data(), arrays, nullptr};
}

}  // namespace tic::rt
