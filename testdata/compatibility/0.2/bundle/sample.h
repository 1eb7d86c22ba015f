// Written by tic: the kernels and fields of sample, for C++17 and C99.
#ifndef TIC_GENERATED_sample_H
#define TIC_GENERATED_sample_H
// NOLINTBEGIN
#ifdef __cplusplus

#include <tic/math.h>
#include <tic/typed.hpp>

namespace sample {

namespace tic_detail {
struct Header;
inline constexpr TicSymbol all_kernels[] = {
    {"mark", 0x79d7082f9ca204b4u, 0},
    {"gather", 0x3fa00a15d9a55acdu, 1},
    {"move", 0x03bda1782829c46fu, 2},
    {"fill", 0x2055fbf71c7b65b5u, 3},
    {"scaled_sum", 0xccc8e9864156e24du, 4},
};
inline constexpr TicSymbol all_fields[] = {
    {"bodies", 0xed47b1ca97611e4cu, 0},
    {"total", 0xc528660beaa002adu, 1},
    {"tiled", 0x8c69b99839ebfff1u, 2},
    {"marks", 0xd8a101ccfe3351ccu, 3},
    {"notes", 0x3a082ed535342bedu, 4},
    {"heights", 0xf0dadcf1e099911bu, 5},
    {"depth", 0x7e69dcea2f6a67c0u, 6},
    {"glow", 0x22d171995a197e0fu, 7},
    {"charge", 0x8891683541207964u, 8},
    {"far", 0x766518e300394ce5u, 9},
    {"lit", 0xea2ac25cbd089df7u, 10},
};
inline constexpr TicInterface all_interface = {all_kernels, 5, all_fields, 11};
}  // namespace tic_detail

struct Body {
  uint8_t kind;
  ::tic::vec2 place;
  int16_t links[2];
};
static_assert(sizeof(Body) == 16 &&
    offsetof(Body, kind) == 0 &&
    offsetof(Body, place) == 4 &&
    offsetof(Body, links) == 12);

// Refuses a bundle that does not match this header.
inline ::tic::runtime::Result<::tic::runtime::Bundle> load_bundle(const ::std::string& folder) {
  return ::tic::runtime::detail::load(folder.c_str(), nullptr, tic_detail::all_interface);
}

// For Instance::create and Instance::resize.
struct Settings {
  ::tic::runtime::Given<int32_t> side{};
  ::tic::runtime::Given<float> gain{};

  friend ::std::vector<TicSettingValue> tic_list(const ::sample::Settings& tic_given) {
    ::std::vector<TicSettingValue> tic_values;
    tic_given.side.add_to(tic_values, "side");
    tic_given.gain.add_to(tic_values, "gain");
    return tic_values;
  }
};

using Instance = ::tic::runtime::InstanceWith<tic_detail::Header, Settings>;

inline ::tic::runtime::Launched<uint32_t> mark(::sample::Instance& instance,
    int32_t at,
    int32_t value) {
  return {::tic::runtime::detail::launch(instance, tic_detail::all_kernels[0], at, value), instance, tic_detail::all_kernels[0]};
}

inline ::tic::runtime::Launched<int32_t> gather(::sample::Instance& instance) {
  return {::tic::runtime::detail::launch(instance, tic_detail::all_kernels[1]), instance, tic_detail::all_kernels[1]};
}

inline ::tic::runtime::Launched<::sample::Body> move(::sample::Instance& instance,
    const ::sample::Body& step,
    ::tic::runtime::ArrayView<const float, 1> scales,
    ::tic::runtime::TextureView<uint8_t, 2> shades) {
  return {::tic::runtime::detail::launch(instance, tic_detail::all_kernels[2], step, scales.argument(), shades.argument()), instance, tic_detail::all_kernels[2]};
}

inline ::tic::runtime::Status fill(::sample::Instance& instance) {
  return ::tic::runtime::detail::launch(instance, tic_detail::all_kernels[3]);
}

inline ::tic::runtime::Launched<float> scaled_sum(::sample::Instance& instance,
    ::tic::runtime::ArrayView<const float, 2> values) {
  return {::tic::runtime::detail::launch(instance, tic_detail::all_kernels[4], values.argument()), instance, tic_detail::all_kernels[4]};
}

inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, ::sample::Body, 3> bodies{tic_detail::all_fields[0]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t> total{tic_detail::all_fields[1]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 4, 4> tiled{tic_detail::all_fields[2]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 32> marks{tic_detail::all_fields[3]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, uint8_t, 8, 3> notes{tic_detail::all_fields[4]};
inline constexpr ::tic::runtime::ResizableFieldOf<tic_detail::Header, float, 2> heights{tic_detail::all_fields[5]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, float, 2> depth{tic_detail::all_fields[6]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, float, 2> glow{tic_detail::all_fields[7]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 2> charge{tic_detail::all_fields[8]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 1000000> far_{tic_detail::all_fields[9]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, bool, 40> lit{tic_detail::all_fields[10]};
inline constexpr ::tic::runtime::SettingOf<tic_detail::Header, int32_t> side{"side"};
inline constexpr ::tic::runtime::SettingOf<tic_detail::Header, float> gain{"gain"};

}  // namespace sample

#else

#include <tic/runtime.h>

static const TicSymbol sample_tic_kernels[] = {
    {"mark", 0x79d7082f9ca204b4u, 0},
    {"gather", 0x3fa00a15d9a55acdu, 1},
    {"move", 0x03bda1782829c46fu, 2},
    {"fill", 0x2055fbf71c7b65b5u, 3},
    {"scaled_sum", 0xccc8e9864156e24du, 4},
};
static const TicSymbol sample_tic_fields[] = {
    {"bodies", 0xed47b1ca97611e4cu, 0},
    {"total", 0xc528660beaa002adu, 1},
    {"tiled", 0x8c69b99839ebfff1u, 2},
    {"marks", 0xd8a101ccfe3351ccu, 3},
    {"notes", 0x3a082ed535342bedu, 4},
    {"heights", 0xf0dadcf1e099911bu, 5},
    {"depth", 0x7e69dcea2f6a67c0u, 6},
    {"glow", 0x22d171995a197e0fu, 7},
    {"charge", 0x8891683541207964u, 8},
    {"far", 0x766518e300394ce5u, 9},
    {"lit", 0xea2ac25cbd089df7u, 10},
};
static const TicInterface sample_tic_interface = {sample_tic_kernels, 5, sample_tic_fields, 11};

typedef struct sample_Instance { TicInstance* handle; } sample_Instance;

// Refuses a bundle that does not match this header. A null folder means the one linked into the program.
static inline TicStatus sample_load_bundle(const char* folder, TicBundle** bundle) {
  const TicBundleDesc desc = {.struct_size = sizeof desc, .path = folder, .embedded = NULL, .expected = &sample_tic_interface};
  return tic_bundle_load(&desc, bundle);
}

#ifndef TIC_HAS_tic_vec2
#define TIC_HAS_tic_vec2
typedef struct tic_vec2 { float x, y; } tic_vec2;
#endif

typedef struct sample_Body {
  uint8_t kind;
  tic_vec2 place;
  int16_t links[2];
} sample_Body;
typedef char sample_Body_has_the_kernels_layout[sizeof(sample_Body) == 16 &&
    offsetof(sample_Body, kind) == 0 &&
    offsetof(sample_Body, place) == 4 &&
    offsetof(sample_Body, links) == 12 ? 1 : -1];

// Waits, unless `result` is null.
static inline TicStatus sample_mark(sample_Instance instance,
    int32_t at,
    int32_t value,
    uint32_t* result) {
  const TicArgument tic_arguments[] = {
      {.struct_size = sizeof(TicArgument), .size = 4, .data = &at},
      {.struct_size = sizeof(TicArgument), .size = 4, .data = &value},
  };
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[0], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, tic_arguments, 2);
  if (tic_status == TIC_OK && result) tic_status = tic_read_result(instance.handle, tic_kernel, result, sizeof *result);
  return tic_status;
}

// Waits, unless `result` is null.
static inline TicStatus sample_gather(sample_Instance instance,
    int32_t* result) {
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[1], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, NULL, 0);
  if (tic_status == TIC_OK && result) tic_status = tic_read_result(instance.handle, tic_kernel, result, sizeof *result);
  return tic_status;
}

typedef struct sample_move_scales {
  const float* data;  // or these two
  TicBuffer* buffer;
  size_t offset;
  int64_t shape[1];
  TicFieldView field;  // or this alone
} sample_move_scales;

typedef struct sample_move_shades {
  uint8_t* data;  // or these two
  TicBuffer* buffer;
  size_t offset;
  int64_t extents[2];
  TicFieldView field;  // or this alone
} sample_move_shades;

// Waits, unless `result` is null.
static inline TicStatus sample_move(sample_Instance instance,
    sample_Body step,
    sample_move_scales scales,
    sample_move_shades shades,
    sample_Body* result) {
  const TicArgument tic_arguments[] = {
      {.struct_size = sizeof(TicArgument), .size = 16, .data = &step},
      {.struct_size = sizeof(TicArgument), .size = 4, .data = scales.data, .buffer = scales.buffer, .view = scales.field,
       .kind = scales.field.symbol ? TIC_ARGUMENT_FIELD
               : scales.buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = scales.offset,
       .rank = 1, .shape = {scales.shape[0]}},
      {.struct_size = sizeof(TicArgument), .size = 1, .data = shades.data, .buffer = shades.buffer, .view = shades.field,
       .kind = shades.field.symbol ? TIC_ARGUMENT_FIELD
               : shades.buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = shades.offset,
       .rank = 2, .shape = {shades.extents[1], shades.extents[0]}},
  };
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[2], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, tic_arguments, 3);
  if (tic_status == TIC_OK && result) tic_status = tic_read_result(instance.handle, tic_kernel, result, sizeof *result);
  return tic_status;
}

static inline TicStatus sample_fill(sample_Instance instance) {
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[3], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, NULL, 0);
  return tic_status;
}

typedef struct sample_scaled_sum_values {
  const float* data;  // or these two
  TicBuffer* buffer;
  size_t offset;
  int64_t shape[2];
  TicFieldView field;  // or this alone
} sample_scaled_sum_values;

// Waits, unless `result` is null.
static inline TicStatus sample_scaled_sum(sample_Instance instance,
    sample_scaled_sum_values values,
    float* result) {
  const TicArgument tic_arguments[] = {
      {.struct_size = sizeof(TicArgument), .size = 4, .data = values.data, .buffer = values.buffer, .view = values.field,
       .kind = values.field.symbol ? TIC_ARGUMENT_FIELD
               : values.buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = values.offset,
       .rank = 2, .shape = {values.shape[0], values.shape[1]}},
  };
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[4], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, tic_arguments, 1);
  if (tic_status == TIC_OK && result) tic_status = tic_read_result(instance.handle, tic_kernel, result, sizeof *result);
  return tic_status;
}

#define sample_bodies_count 3
static inline TicStatus sample_bodies_read(sample_Instance instance, sample_Body* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[0], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_bodies_write(sample_Instance instance, const sample_Body* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[0], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_bodies_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[0], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_total_count 1
static inline TicStatus sample_total_read(sample_Instance instance, int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[1], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_total_write(sample_Instance instance, const int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[1], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_total_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[1], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_tiled_count 16
static inline TicStatus sample_tiled_read(sample_Instance instance, int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[2], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_tiled_write(sample_Instance instance, const int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[2], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_tiled_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[2], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_marks_count 32
static inline TicStatus sample_marks_read(sample_Instance instance, int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[3], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_marks_write(sample_Instance instance, const int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[3], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_marks_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[3], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_notes_count 24
static inline TicStatus sample_notes_read(sample_Instance instance, uint8_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[4], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_notes_write(sample_Instance instance, const uint8_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[4], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_notes_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[4], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

static inline TicStatus sample_heights_read(sample_Instance instance, float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[5], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_heights_write(sample_Instance instance, const float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[5], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_heights_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[5], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_depth_count 2
static inline TicStatus sample_depth_read(sample_Instance instance, float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[6], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_depth_write(sample_Instance instance, const float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[6], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_depth_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[6], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_glow_count 2
static inline TicStatus sample_glow_read(sample_Instance instance, float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[7], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_glow_write(sample_Instance instance, const float* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[7], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_glow_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[7], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_charge_count 2
static inline TicStatus sample_charge_read(sample_Instance instance, int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[8], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_charge_write(sample_Instance instance, const int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[8], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_charge_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[8], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_far__count 1000000
static inline TicStatus sample_far__read(sample_Instance instance, int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[9], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_far__write(sample_Instance instance, const int32_t* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[9], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_far__storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[9], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

#define sample_lit_count 40
static inline TicStatus sample_lit_read(sample_Instance instance, bool* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[10], &field);
  return status != TIC_OK ? status : tic_read_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_lit_write(sample_Instance instance, const bool* data, size_t count) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[10], &field);
  return status != TIC_OK ? status : tic_write_field(instance.handle, field, data, count * sizeof *data);
}
static inline TicStatus sample_lit_storage(sample_Instance instance, const TicFieldStorage** storage) {
  const TicField* field;
  const TicStatus status = tic_instance_field(instance.handle, &sample_tic_fields[10], &field);
  return status != TIC_OK ? status : tic_field_storage(instance.handle, field, storage);
}

static inline TicFieldView sample_bodies_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[0]};
  return view;
}
static inline TicFieldView sample_tiled_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[2]};
  return view;
}
static inline TicFieldView sample_marks_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[3]};
  return view;
}
static inline TicFieldView sample_notes_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[4]};
  return view;
}
static inline TicFieldView sample_heights_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[5]};
  return view;
}
static inline size_t sample_heights_count_in(sample_Instance instance) {
  const TicField* field;
  if (tic_instance_field(instance.handle, &sample_tic_fields[5], &field) != TIC_OK) return 0;
  return field->size / field->type->size;
}
static inline int64_t sample_heights_extent_in(sample_Instance instance, size_t axis) {
  const TicField* field;
  if (tic_instance_field(instance.handle, &sample_tic_fields[5], &field) != TIC_OK) return 0;
  return axis < field->rank ? field->shape[axis] : 0;
}
static inline TicFieldView sample_depth_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[6]};
  return view;
}
static inline TicFieldView sample_glow_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[7]};
  return view;
}
static inline TicFieldView sample_charge_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[8]};
  return view;
}
static inline TicFieldView sample_far__view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[9]};
  return view;
}
static inline TicFieldView sample_lit_view(sample_Instance instance) {
  const TicFieldView view = {instance.handle, NULL, &sample_tic_fields[10]};
  return view;
}

static inline TicSettingValue sample_side_setting(int32_t value) {
  const TicSettingValue given = {.name = "side", .scalar = TIC_I32, .integer = (int64_t)value};
  return given;
}
static inline TicStatus sample_side_set(sample_Instance instance, int32_t value) {
  const TicSettingValue given = {.name = "side", .scalar = TIC_I32, .integer = (int64_t)value};
  return tic_instance_resize(instance.handle, &given, 1);
}
static inline TicStatus sample_side_get(sample_Instance instance, int32_t* value) {
  TicSettingValue found;
  const TicStatus status = tic_instance_setting(instance.handle, "side", &found);
  *value = (int32_t)found.integer;
  return status;
}

static inline TicSettingValue sample_gain_setting(float value) {
  const TicSettingValue given = {.name = "gain", .scalar = TIC_F32, .real = (double)value};
  return given;
}
static inline TicStatus sample_gain_set(sample_Instance instance, float value) {
  const TicSettingValue given = {.name = "gain", .scalar = TIC_F32, .real = (double)value};
  return tic_instance_resize(instance.handle, &given, 1);
}
static inline TicStatus sample_gain_get(sample_Instance instance, float* value) {
  TicSettingValue found;
  const TicStatus status = tic_instance_setting(instance.handle, "gain", &found);
  *value = (float)found.real;
  return status;
}

#endif
// NOLINTEND
#endif
