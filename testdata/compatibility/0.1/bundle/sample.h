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
};
inline constexpr TicSymbol all_fields[] = {
    {"bodies", 0x96b7750ba1145c1cu, 0},
    {"total", 0xc528660beaa002adu, 1},
    {"tiled", 0xa8fe5fdb500413f9u, 2},
    {"marks", 0x497c24c583aaee90u, 3},
    {"notes", 0xb6c9a644e31c2dd5u, 4},
};
inline constexpr TicInterface all_interface = {all_kernels, 3, all_fields, 5};
}  // namespace tic_detail

using Instance = ::tic::runtime::InstanceOf<tic_detail::Header>;

// Refuses a bundle that does not match this header.
inline ::tic::runtime::Result<::tic::runtime::Bundle> load_bundle(const ::std::string& folder) {
  return ::tic::runtime::detail::load(folder.c_str(), nullptr, tic_detail::all_interface);
}

struct Body {
  uint8_t kind;
  ::tic::vec2 place;
  int16_t links[2];
};
static_assert(sizeof(Body) == 16 &&
    offsetof(Body, kind) == 0 &&
    offsetof(Body, place) == 4 &&
    offsetof(Body, links) == 12);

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

inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, ::sample::Body, 3> bodies{tic_detail::all_fields[0]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t> total{tic_detail::all_fields[1]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 4, 4> tiled{tic_detail::all_fields[2]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, int32_t, 32> marks{tic_detail::all_fields[3]};
inline constexpr ::tic::runtime::FieldOf<tic_detail::Header, uint8_t, 8, 3> notes{tic_detail::all_fields[4]};

}  // namespace sample

#else

#include <tic/runtime.h>

static const TicSymbol sample_tic_kernels[] = {
    {"mark", 0x79d7082f9ca204b4u, 0},
    {"gather", 0x3fa00a15d9a55acdu, 1},
    {"move", 0x03bda1782829c46fu, 2},
};
static const TicSymbol sample_tic_fields[] = {
    {"bodies", 0x96b7750ba1145c1cu, 0},
    {"total", 0xc528660beaa002adu, 1},
    {"tiled", 0xa8fe5fdb500413f9u, 2},
    {"marks", 0x497c24c583aaee90u, 3},
    {"notes", 0xb6c9a644e31c2dd5u, 4},
};
static const TicInterface sample_tic_interface = {sample_tic_kernels, 3, sample_tic_fields, 5};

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
} sample_move_scales;

typedef struct sample_move_shades {
  uint8_t* data;  // or these two
  TicBuffer* buffer;
  size_t offset;
  int64_t extents[2];
} sample_move_shades;

// Waits, unless `result` is null.
static inline TicStatus sample_move(sample_Instance instance,
    sample_Body step,
    sample_move_scales scales,
    sample_move_shades shades,
    sample_Body* result) {
  const TicArgument tic_arguments[] = {
      {.struct_size = sizeof(TicArgument), .size = 16, .data = &step},
      {.struct_size = sizeof(TicArgument), .size = 4, .data = scales.data, .buffer = scales.buffer,
       .kind = scales.buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = scales.offset,
       .rank = 1, .shape = {scales.shape[0]}},
      {.struct_size = sizeof(TicArgument), .size = 1, .data = shades.data, .buffer = shades.buffer,
       .kind = shades.buffer ? TIC_ARGUMENT_BUFFER_ARRAY : TIC_ARGUMENT_HOST_ARRAY, .offset = shades.offset,
       .rank = 2, .shape = {shades.extents[1], shades.extents[0]}},
  };
  const TicKernel* tic_kernel;
  TicStatus tic_status = tic_instance_kernel(instance.handle, &sample_tic_kernels[2], &tic_kernel);
  if (tic_status == TIC_OK) tic_status = tic_launch(instance.handle, tic_kernel, tic_arguments, 3);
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


#endif
// NOLINTEND
#endif
