// tic's runtime: loads a bundle made by `tic build` and runs its kernels on a device. C99.
//
// Errors      A function that can fail returns a TicStatus, and tic_last_error() says why.
// Descriptors Zero a descriptor, set `struct_size` to its sizeof, then set what you need: zero always
//             means the default. Later releases add members at the end and honour the older sizes.
// Reflection  Structs returned by pointer belong to the runtime and may also grow at the end, which is
//             why lists of them are lists of pointers.
// Lifetimes   Objects keep what they need alive, so they can be destroyed in any order. Destroying a
//             null handle does nothing.
// Threads     Devices, bundles and buffers may be shared between threads. An instance is used by one
//             thread at a time.
// Callers     A call works on a stack of 32 KiB and in any floating-point mode. It and its callbacks run
//             in the standard mode, and the caller's is put back.
// Forks       In the child a CPU device runs on its caller alone, and a GPU device is lost.
#ifndef TIC_RUNTIME_H
#define TIC_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define TIC_API __attribute__((visibility("default")))
#else
#define TIC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TicDevice TicDevice;
typedef struct TicBundle TicBundle;
typedef struct TicInstance TicInstance;
typedef struct TicBuffer TicBuffer;
typedef struct TicSnapshot TicSnapshot;

// ---- Errors ----

typedef enum TicStatus {
  TIC_OK = 0,
  TIC_INVALID_ARGUMENT = 1,  // the call is wrong, and did nothing
  TIC_NOT_FOUND = 2,         // no kernel, field, node or setting has that name
  TIC_NO_DEVICE = 3,         // this machine has no such driver, device or CPU variant
  TIC_BAD_BUNDLE = 4,        // missing, damaged, or in another format version
  TIC_UNSUPPORTED = 5,       // the bundle lacks the device's target, or needs more than the device has
  TIC_OUT_OF_MEMORY = 6,
  TIC_CHECK_FAILED = 7,  // a kernel's check failed; the instance stays usable
  TIC_DEVICE_LOST = 8,   // destroy the device and everything made on it
  TIC_SYSTEM_ERROR = 9,  // the driver or the operating system refused
  TIC_POOL_FULL = 10,    // the host activated more cells than a node has room for; nothing changed
  TIC_BAD_STATE = 11,    // a saved state is missing, damaged or of other fields; nothing changed
  TIC_DATA_LOSS = 12,    // a reload has no place for some of the data; nothing changed
  TIC_STATUS_FORCE_32_BITS = 0x7fffffff
} TicStatus;

// The message of this thread's latest failure, valid until its next one. Never null.
TIC_API const char* tic_last_error(void);
// Such as "0.1.0".
TIC_API const char* tic_version(void);

// ---- The log ----

typedef enum TicLogLevel {
  TIC_LOG_ERROR = 0,    // the message of each call that fails
  TIC_LOG_WARNING = 1,  // such as what a reload has discarded
  TIC_LOG_PRINT = 2,    // a kernel's `print`, if its instance has no callback of its own
  TIC_LOG_LEVEL_FORCE_32_BITS = 0x7fffffff
} TicLogLevel;

// Gets one message, without a final newline, on the thread of the call that caused it. It must not use
// the object of that call.
typedef void (*TicLogCallback)(void* user, TicLogLevel level, const char* message);

// For the whole process. With a null callback, `print` goes to stdout, and a failure that no call can return,
// such as one found while destroying, to stderr.
TIC_API void tic_set_log(TicLogCallback callback, void* user);

// ---- Types ----

typedef enum TicScalar {
  TIC_SCALAR_NONE = 0,
  TIC_BOOL = 1,  // one byte, 0 or 1
  TIC_I8 = 2,
  TIC_I16 = 3,
  TIC_I32 = 4,
  TIC_I64 = 5,
  TIC_U8 = 6,
  TIC_U16 = 7,
  TIC_U32 = 8,
  TIC_U64 = 9,
  TIC_F16 = 10,
  TIC_F32 = 11,
  TIC_F64 = 12,
  TIC_SCALAR_FORCE_32_BITS = 0x7fffffff
} TicScalar;

// "bool", "i8" ... "f64"; "none" for anything else.
TIC_API const char* tic_scalar_name(TicScalar scalar);
// In bytes; 0 for anything that is not a scalar type.
TIC_API size_t tic_scalar_size(TicScalar scalar);

typedef enum TicTypeKind {
  TIC_TYPE_SCALAR = 0,
  TIC_TYPE_VECTOR = 1,
  TIC_TYPE_MATRIX = 2,  // row-major
  TIC_TYPE_ARRAY = 3,   // a fixed C++ array
  TIC_TYPE_STRUCT = 4,
  TIC_TYPE_KIND_FORCE_32_BITS = 0x7fffffff
} TicTypeKind;

typedef struct TicType TicType;

typedef struct TicMember {
  const char* name;
  size_t offset;
  const TicType* type;
} TicMember;

// A value's type, laid out as the host lays it out.
struct TicType {
  TicTypeKind kind;
  TicScalar scalar;  // the type of every scalar inside, or TIC_SCALAR_NONE if they differ
  const char* name;  // as spelled in the source
  size_t size;
  size_t alignment;        // the size of its largest scalar
  size_t scalar_count;     // at any depth: see tic_type_scalar
  const TicType* element;  // of a vector, matrix or array
  size_t count;            // of elements (rows * columns for a matrix) or of members
  size_t rows, columns;    // of a matrix
  const TicMember* const* members;
};

// Flattens a type: gives its `index`th scalar in declaration order, and stores that scalar's byte offset
// in `offset`. Gives TIC_SCALAR_NONE if `index` is not below `scalar_count`.
TIC_API TicScalar tic_type_scalar(const TicType* type, size_t index, size_t* offset);

// Fails unless data with this scalar and shape, given as in TicArgument, can stand for `type`. `owner` is the
// name of the field or kernel, for the message.
TIC_API TicStatus tic_type_check(const TicType* type, const char* owner, TicScalar scalar, size_t rows,
                                 size_t columns);

// A texture is a field or an array of texels. Its shape is its extents in reverse, as (height, width), and
// its element type is that of a texel: one, two or four of u8, f16 or f32.
typedef enum TicFormat {
  TIC_FORMAT_NONE = 0,  // not a texture
  TIC_FORMAT_R8 = 1,
  TIC_FORMAT_RG8 = 2,
  TIC_FORMAT_RGBA8 = 3,
  TIC_FORMAT_R16F = 4,
  TIC_FORMAT_RG16F = 5,
  TIC_FORMAT_RGBA16F = 6,
  TIC_FORMAT_R32F = 7,
  TIC_FORMAT_RG32F = 8,
  TIC_FORMAT_RGBA32F = 9,
  TIC_FORMAT_R16 = 10,
  TIC_FORMAT_RG16 = 11,
  TIC_FORMAT_RGBA16 = 12,
  TIC_FORMAT_R8UI = 13,
  TIC_FORMAT_RG8UI = 14,
  TIC_FORMAT_RGBA8UI = 15,
  TIC_FORMAT_R16UI = 16,
  TIC_FORMAT_RG16UI = 17,
  TIC_FORMAT_RGBA16UI = 18,
  TIC_FORMAT_R32UI = 19,
  TIC_FORMAT_RG32UI = 20,
  TIC_FORMAT_RGBA32UI = 21,
  TIC_FORMAT_R8I = 22,
  TIC_FORMAT_RG8I = 23,
  TIC_FORMAT_RGBA8I = 24,
  TIC_FORMAT_R16I = 25,
  TIC_FORMAT_RG16I = 26,
  TIC_FORMAT_RGBA16I = 27,
  TIC_FORMAT_R32I = 28,
  TIC_FORMAT_RG32I = 29,
  TIC_FORMAT_RGBA32I = 30,
  TIC_FORMAT_RGBA8_SRGB = 31,
  TIC_FORMAT_BGRA8 = 32,
  TIC_FORMAT_BGRA8_SRGB = 33,
  TIC_FORMAT_RGB10A2 = 34,
  TIC_FORMAT_R11G11B10F = 35,
  TIC_FORMAT_DEPTH16 = 36,
  TIC_FORMAT_DEPTH24 = 37,
  TIC_FORMAT_DEPTH32F = 38,
  TIC_FORMAT_FORCE_32_BITS = 0x7fffffff
} TicFormat;

// "r8" ... "rgba32f"; "none" for anything else.
TIC_API const char* tic_format_name(TicFormat format);

// ---- Bundles ----

#define TIC_MAX_RANK 8

typedef enum TicParameterKind {
  TIC_PARAMETER_VALUE = 0,
  TIC_PARAMETER_ARRAY = 1,
  TIC_PARAMETER_KIND_FORCE_32_BITS = 0x7fffffff
} TicParameterKind;

typedef struct TicParameter {
  const char* name;
  const TicType* type;  // of the value, or of an array's element
  TicParameterKind kind;
  bool writable;     // of an array
  size_t rank;       // of an array
  TicFormat format;  // of an array that is a texture
} TicParameter;

typedef struct TicKernel {
  const char* name;
  size_t index;  // in TicBundleInfo::kernels
  const char* file;
  uint32_t line;
  const TicParameter* const* parameters;
  size_t parameter_count;
  const TicType* result;  // null for void
} TicKernel;

typedef enum TicNodeKind {
  TIC_NODE_DENSE = 0,
  TIC_NODE_POINTER = 1,
  TIC_NODE_BITMASKED = 2,
  TIC_NODE_DYNAMIC = 3,
  TIC_NODE_HASH = 4,
  TIC_NODE_FORCE_32_BITS = 0x7fffffff
} TicNodeKind;

// A node of a layout tree.
typedef struct TicNode {
  const char* name;
  size_t index;  // in TicBundleInfo::nodes, after its parent's
  TicNodeKind kind;
  const struct TicNode* parent;  // null under `root`
  size_t rank;
  int64_t extents[TIC_MAX_RANK];  // within one cell of its parent
  int64_t shape[TIC_MAX_RANK];
  size_t capacity;  // of a pointer or hash node's pool
  bool is_sparse;   // it or a node above it is not dense
} TicNode;

typedef struct TicField {
  const char* name;
  size_t index;         // in TicBundleInfo::fields
  const TicType* type;  // of an element
  size_t rank;          // 0 for a single value
  int64_t shape[TIC_MAX_RANK];
  int64_t origin[TIC_MAX_RANK];  // the index of the first element
  size_t size;                   // in bytes, as a packed array
  TicFormat format;              // of a texture
  const TicNode* node;           // null unless a layout tree places the field
  bool follows_settings;         // then an instance may have another shape and size: see tic_instance_info
  // Of a texture. Its layers follow one another along axis 0, and so do the levels within each.
  uint32_t levels, layers;
  int64_t level_extent;  // how much of axis 0 one layer's level 0 takes
} TicField;

// A setting takes any value that its type can hold: a bool only a bool, an integer any integer in its range,
// and a float any number.
typedef struct TicSettingValue {
  const char* name;
  TicScalar scalar;  // the value's type, which must be given
  int64_t integer;   // of a bool or an integer; TIC_U64 has its bits here
  double real;       // of a float
} TicSettingValue;

typedef struct TicSetting {
  const char* name;
  size_t index;  // in TicBundleInfo::settings
  const TicType* type;
  const char* file;
  uint32_t line;
  TicSettingValue value;  // the default in a bundle's info, and the present value in an instance's
} TicSetting;

// How one target runs one kernel.
typedef struct TicKernelCode {
  size_t task_count;                // parallel loops on the CPU, shaders on a GPU
  bool reads_back;                  // a launch may wait for the device
  const char* const* capabilities;  // what a device must have to run it, such as "float64"
  size_t capability_count;
} TicKernelCode;

typedef struct TicTarget {
  const char* name;                 // such as "cpu" or "vulkan"
  uint64_t memory;                  // the bytes that an instance starts with
  const char* const* capabilities;  // what a device must have to run all the kernels
  size_t capability_count;
  const char* const* variants;  // of CPU code
  size_t variant_count;
  const TicKernelCode* const* kernels;  // one for each of the bundle's kernels
  const char* platform;                 // of CPU code, such as "x86_64-linux"; otherwise null
} TicTarget;

typedef struct TicBundleInfo {
  const char* name;
  const char* compiler;
  uint32_t format_version;
  bool fast_math;
  bool optimize;
  const TicTarget* const* targets;
  size_t target_count;
  const TicKernel* const* kernels;
  size_t kernel_count;
  const TicField* const* fields;
  size_t field_count;
  bool debug;
  const TicNode* const* nodes;
  size_t node_count;
  const TicSetting* const* settings;
  size_t setting_count;
  bool unchecked;  // its kernels do not check their indices
} TicBundleInfo;

// A kernel or a field as a generated header knows it.
typedef struct TicSymbol {
  const char* name;
  uint64_t signature;  // a hash of its name, types, shape and origin
  size_t index;        // where to look first
} TicSymbol;

typedef struct TicInterface {
  const TicSymbol* kernels;
  size_t kernel_count;
  const TicSymbol* fields;
  size_t field_count;
} TicInterface;

typedef struct TicFile {
  const char* name;  // in the bundle, such as "vulkan/0.spv"
  const void* data;
  size_t size;
} TicFile;

typedef struct TicFunction {
  const char* symbol;
  void (*address)(const void* launch);
} TicFunction;

// A bundle in memory, as `tic build --embed` writes it or as read from an archive. The files' data is not
// copied, and must last as long as the bundle.
typedef struct TicEmbeddedBundle {
  const TicFile* files;  // manifest.json and the code that it names
  size_t file_count;
  const TicFunction* functions;  // CPU code that is linked into the program, in place of the library
  size_t function_count;
} TicEmbeddedBundle;

typedef struct TicBundleDesc {
  size_t struct_size;
  const char* path;                   // the bundle's folder, in UTF-8
  const TicEmbeddedBundle* embedded;  // used if `path` is null
  const TicInterface* expected;       // if given, the bundle must have each of these unchanged
  // Code that is linked into the program, for a bundle in a folder. That is how its C runs.
  const TicFunction* functions;
  size_t function_count;
} TicBundleDesc;

// Reads and checks the whole bundle, and does not touch the folder again. Needs no device.
TIC_API TicStatus tic_bundle_load(const TicBundleDesc* desc, TicBundle** bundle);
TIC_API void tic_bundle_destroy(TicBundle* bundle);

// The same bundle with other defaults, whose info has the shapes and the memory that they give. The two share
// their code, and an instance of one takes the kernels, fields and nodes of the other. A target that cannot
// hold such fields is left out of the info, and an instance on it fails with the reason.
TIC_API TicStatus tic_bundle_with_settings(const TicBundle* bundle, const TicSettingValue* settings,
                                           size_t count, TicBundle** result);

// Reflection stays valid as long as the bundle, or any instance of it, exists.
TIC_API const TicBundleInfo* tic_bundle_info(const TicBundle* bundle);
TIC_API TicStatus tic_bundle_find_kernel(const TicBundle* bundle, const char* name, const TicKernel** kernel);
TIC_API TicStatus tic_bundle_find_field(const TicBundle* bundle, const char* name, const TicField** field);
TIC_API TicStatus tic_bundle_find_node(const TicBundle* bundle, const char* name, const TicNode** node);
TIC_API TicStatus tic_bundle_find_setting(const TicBundle* bundle, const char* name,
                                          const TicSetting** setting);

// ---- Devices ----

typedef struct TicAllocator {
  // Null means out of memory. The contents may be anything.
  void* (*allocate)(void* user, size_t size, size_t alignment);
  void (*release)(void* user, void* memory, size_t size, size_t alignment);
  void* user;
} TicAllocator;

typedef struct TicJobSystem {
  // Calls job(context, i) once for each i in [0, count), on any threads or fibers, and returns
  // when all have ended. Jobs do not call back, and none waits for one that has not started.
  void (*run)(void* user, void (*job)(void* context, int32_t index), void* context, int32_t count);
  void* user;
} TicJobSystem;

typedef struct TicDeviceDesc {
  size_t struct_size;
  const char* target;  // "cpu" (the default), "c", "vulkan", "opengl", "gles", "cuda", "d3d11" or "d3d12"
  // GPU: which device. Digits give its index in the driver's list; anything else is part of its name,
  // in either case. The default prefers discrete to integrated to software devices.
  const char* select;
  const char* cpu_variant;  // CPU: the default is the best one that this machine can run
  uint32_t threads;         // CPU: counting the caller; the default is one for each usable core
  bool minimum_limits;      // Vulkan, OpenGL: act as a device with the lowest limits that the API allows
  TicAllocator allocator;   // CPU: for fields and buffers; the default maps pages
  TicJobSystem jobs;        // CPU: runs parallel loops, in place of threads of tic's own
} TicDeviceDesc;

// What one task may use.
typedef struct TicLimits {
  uint64_t buffer_size;       // in bytes, of one binding
  uint32_t buffer_count;      // bindings
  uint32_t offset_alignment;  // an array at any other offset in a buffer is copied for the launch
  uint32_t group_size;        // invocations
  uint32_t group_count;
  uint32_t push_size;  // bytes of arguments
} TicLimits;

typedef struct TicDeviceInfo {
  const char* target;
  const char* name;
  const char* cpu_variant;          // null unless the target is "cpu" or "c"
  uint32_t threads;                 // likewise 0
  const char* driver;               // its name and version; null for the CPU
  bool is_software;                 // a GPU API that runs on the CPU
  const char* const* capabilities;  // all that the device has, of those that a bundle can ask for
  size_t capability_count;
  const TicLimits* limits;  // null for the CPU
} TicDeviceInfo;

// How many devices the target's driver lists; `select` takes each index below this. Fails with
// TIC_NO_DEVICE, and a reason, if there is no driver or it has none.
TIC_API TicStatus tic_device_count(const char* target, size_t* count);

// A null `desc` means all defaults. Options meant for another target are ignored.
TIC_API TicStatus tic_device_create(const TicDeviceDesc* desc, TicDevice** device);
TIC_API void tic_device_destroy(TicDevice* device);
TIC_API const TicDeviceInfo* tic_device_info(const TicDevice* device);

// The `index`th CPU variant that this machine can run, slowest first, or null after the last.
TIC_API const char* tic_cpu_variant(size_t index);

// ---- Buffers: arrays that stay on the device ----

typedef struct TicBufferDesc {
  size_t struct_size;
  size_t size;
  const void* data;  // `size` bytes to start with; the default is zeros
} TicBufferDesc;

TIC_API TicStatus tic_buffer_create(TicDevice* device, const TicBufferDesc* desc, TicBuffer** buffer);
TIC_API void tic_buffer_destroy(TicBuffer* buffer);
TIC_API size_t tic_buffer_size(const TicBuffer* buffer);
// Both come after every launch made so far on the device, and have finished when they return. They are
// refused if they would overtake a recorded launch that has not been submitted.
TIC_API TicStatus tic_buffer_read(TicBuffer* buffer, size_t offset, void* data, size_t size);
TIC_API TicStatus tic_buffer_write(TicBuffer* buffer, size_t offset, const void* data, size_t size);

// The extents of an image that is wrapped as a buffer, to be passed as a texture.
typedef struct TicImageShape {
  TicFormat format;
  uint32_t width, height, depth;  // 0 for an axis that it lacks
} TicImageShape;

// ---- Instances: one copy of a bundle's fields on a device ----

// Gets one line, without its newline, inside a call on the instance. It must not use that instance.
typedef void (*TicPrintCallback)(void* user, const char* line);

// Gets each run of a kernel, loop or task as it ends, as an entry whose `count` is 1. `start` is in seconds
// on a steady clock. The same rules hold as for printing, but OpenGL may call it from a thread of its own.
typedef struct TicProfileEntry TicProfileEntry;
typedef void (*TicTraceCallback)(void* user, const TicProfileEntry* run, double start);

typedef struct TicInstanceDesc {
  size_t struct_size;
  uint64_t seed;           // of `random`
  TicPrintCallback print;  // the default is the log
  void* print_user;
  bool profile;            // see tic_profile; makes GPU launches wait, unless recorded
  TicTraceCallback trace;  // used only with `profile`
  void* trace_user;
  const TicSettingValue* settings;  // the others have their defaults
  size_t setting_count;
} TicInstanceDesc;

// A null `desc` means all defaults. Fields start at zero. Instances on one device share their code. The
// first of a bundle built with --exact tries the device's arithmetic, and gives TIC_UNSUPPORTED if it
// differs.
TIC_API TicStatus tic_instance_create(TicDevice* device, const TicBundle* bundle, const TicInstanceDesc* desc,
                                      TicInstance** instance);
// First acts as tic_wait, so its host arrays and callbacks must still exist. A failure, such as a failed
// check, goes to the log or else to stderr; call tic_wait first to have it as a status.
TIC_API void tic_instance_destroy(TicInstance* instance);

// The bundle's info with this instance's settings, shapes and capacities, and its target alone. It follows
// each resize, and is valid until the instance is reloaded or destroyed.
TIC_API const TicBundleInfo* tic_instance_info(const TicInstance* instance);
TIC_API TicStatus tic_instance_setting(const TicInstance* instance, const char* name, TicSettingValue* value);

// Changes these settings, and leaves the others. If no shape or capacity changes, only later launches are
// affected, and nothing waits or moves. Otherwise this waits and moves the fields to new memory: elements
// whose indices are in both shapes are kept, the rest are zero, and each TicFieldStorage must be looked up
// again. After any failure nothing has changed.
TIC_API TicStatus tic_instance_resize(TicInstance* instance, const TicSettingValue* settings, size_t count);

// Waits, then switches the instance to another bundle. Values are carried over by the names of fields,
// members and enumerators, by index, and by numeric conversion; what is new starts at zero, and `random`
// carries on. If the new bundle has no place for some of the data, this fails with TIC_DATA_LOSS and names
// it. Settings that the host has given are carried over by name, and the others take the new defaults. After
// any failure nothing has changed. After a success, look kernels, fields and their storage up again.
TIC_API TicStatus tic_instance_reload(TicInstance* instance, const TicBundle* bundle);

typedef struct TicReloadDesc {
  size_t struct_size;
  bool discard;  // go on without the data that has no place, and name it in warnings to the log
} TicReloadDesc;

TIC_API TicStatus tic_instance_reload_with(TicInstance* instance, const TicBundle* bundle,
                                           const TicReloadDesc* desc);

// Fails with TIC_UNSUPPORTED, as a launch would, if the device lacks a capability that the kernel needs.
TIC_API TicStatus tic_check_kernel(const TicInstance* instance, const TicKernel* kernel);

// Compiles a kernel's shaders now, so that its first launch does not. Null means every kernel that the device
// can run.
TIC_API TicStatus tic_prepare(TicInstance* instance, const TicKernel* kernel);

// For generated headers: find a symbol in the instance's present bundle, or fail with TIC_BAD_BUNDLE.
TIC_API TicStatus tic_instance_kernel(const TicInstance* instance, const TicSymbol* symbol,
                                      const TicKernel** kernel);
TIC_API TicStatus tic_instance_field(const TicInstance* instance, const TicSymbol* symbol,
                                     const TicField** field);

// Restarts `random` as in a new instance with this seed. Waits first.
TIC_API TicStatus tic_set_seed(TicInstance* instance, uint64_t seed);

// Waits, then says whether the device has run a test (a kernel named test_* without parameters) of this
// instance to its end. Gives TIC_UNSUPPORTED if the bundle has no test, or is from tic 0.1.
TIC_API TicStatus tic_test_ended(TicInstance* instance, bool* ended);

// Copy a whole field as a packed row-major array, whatever its layout. `size` must be the field's in this
// instance. Both wait first, and copy nothing if that wait fails. <tic/vulkan.h> can record a write.
TIC_API TicStatus tic_read_field(TicInstance* instance, const TicField* field, void* data, size_t size);
TIC_API TicStatus tic_write_field(TicInstance* instance, const TicField* field, const void* data,
                                  size_t size);

// The same for a box of a field: `first` and `extents` have one number for each axis. In a sparse field,
// inactive cells read as zero, and a write activates every cell that it covers.
TIC_API TicStatus tic_read_region(TicInstance* instance, const TicField* field, const int64_t* first,
                                  const int64_t* extents, void* data, size_t size);
TIC_API TicStatus tic_write_region(TicInstance* instance, const TicField* field, const int64_t* first,
                                   const int64_t* extents, const void* data, size_t size);

// Sets `count` to the number of the node's active cells, which for a pointer node is the use of its pool.
// Writes the coordinates of the first `room` of them, `rank` numbers each, in the same order on every target.
TIC_API TicStatus tic_active_cells(TicInstance* instance, const TicNode* node, int32_t* coordinates,
                                   size_t room, size_t* count);

// The settings, all fields, their sparse structure and the random state, in a file that loads on any target.
// Loading gives the instance the file's settings, with the effects of tic_instance_resize. Saving
// replaces the file in one step, or not at all, and loading checks all of it before anything changes. Both
// work a piece at a time. `path` is in UTF-8.
TIC_API TicStatus tic_instance_save(TicInstance* instance, const char* path);
TIC_API TicStatus tic_instance_load(TicInstance* instance, const char* path);

// Where a dense field lies, for drawing from it in place. docs/bundles.md gives the address of each scalar.
typedef struct TicFieldStorage {
  uint64_t buffer;  // a host address, or the handle that the device's API has for it
  size_t offset;    // of the first element
  size_t size;      // from there to the end of the last
  size_t planes;    // 0 if elements are whole; otherwise each scalar has a plane of this many cells
  size_t level_count;
  size_t strides[TIC_MAX_RANK];  // of the last level: in bytes, or in cells if there are planes
} TicFieldStorage;

// The result is valid until the instance is reloaded, destroyed or given other shapes.
TIC_API TicStatus tic_field_storage(TicInstance* instance, const TicField* field,
                                    const TicFieldStorage** storage);

// ---- Launching ----

typedef enum TicArgumentKind {
  // `data` is copied by the launch.
  TIC_ARGUMENT_VALUE = 0,
  // `data` is a packed row-major array. The CPU uses it in place. A GPU copies it in at the launch and, if
  // the kernel may write it, back by the next wait: keep it alive until then, and leave it alone except to
  // pass it to tic, which waits for it.
  TIC_ARGUMENT_HOST_ARRAY = 1,
  // A packed row-major array starts at `offset` in `buffer`.
  TIC_ARGUMENT_BUFFER_ARRAY = 2,
  // `view` names a field of another instance on the device, which gives the type and the shape. It is used in
  // place, so it must lie as a packed row-major array.
  TIC_ARGUMENT_FIELD = 3,
  TIC_ARGUMENT_KIND_FORCE_32_BITS = 0x7fffffff
} TicArgumentKind;

// The launch finds the field, so a view outlasts a resize. No other thread may be using `instance` then.
typedef struct TicFieldView {
  TicInstance* instance;
  const TicField* field;
  const TicSymbol* symbol;  // used if `field` is null
} TicFieldView;

typedef struct TicArgument {
  size_t struct_size;
  TicArgumentKind kind;
  TicScalar scalar;  // if given, must be the `scalar` of the parameter's type
  size_t size;       // of the value, or of one element; must be the size of the parameter's type
  const void* data;
  TicBuffer* buffer;
  size_t offset;  // in bytes; a multiple of the element's alignment
  size_t rank;
  int64_t shape[TIC_MAX_RANK];
  bool read_only;  // makes it an error to pass this array to a parameter that is writable
  // If given, a matrix parameter must have these, and a vector `rows` elements and one column.
  size_t rows, columns;
  TicFieldView view;
  // Of a texture that is no image, if it has more than one. They lie as in TicField, and `shape` is level
  // 0's.
  uint32_t levels, layers;
} TicArgument;

// Launches of one instance run in order. On the CPU the kernel has ended when this returns, and a failed
// check is reported here; on a GPU it is reported by the next wait.
TIC_API TicStatus tic_launch(TicInstance* instance, const TicKernel* kernel, const TicArgument* arguments,
                             size_t argument_count);
// Waits for the instance's launches, copies host arrays back, delivers printed lines, and reports the
// first check that failed since the last report, as "file:line: check failed: condition: text".
TIC_API TicStatus tic_wait(TicInstance* instance);
// If the launches have ended, sets `done` and acts as tic_wait; otherwise clears it and returns at once.
TIC_API TicStatus tic_poll(TicInstance* instance, bool* done);
// Waits, then copies the result of `kernel`, which must be the latest kernel launched that has one. For a
// kernel recorded through <tic/vulkan.h> it is the result in the latest frame retired, and an error if the
// open recording has launched the kernel again.
TIC_API TicStatus tic_read_result(TicInstance* instance, const TicKernel* kernel, void* data, size_t size);
// A number for the latest launch that has a result. Reading with it gives that launch's own result or fails:
// once a later launch has replaced it, even one of the same kernel. Each recorded launch has its own, from
// when its frame is retired until a later call retires another launch of that kernel.
TIC_API uint64_t tic_result_ticket(const TicInstance* instance);
TIC_API TicStatus tic_read_ticket(TicInstance* instance, const TicKernel* kernel, uint64_t ticket, void* data,
                                  size_t size);

// ---- Rollback ----

// A snapshot is an instance's settings, fields, sparse structure and random state, in its device's memory.
// These three come in order with the launches, do not wait, and are recorded or captured as launches are.
// The first takes a new snapshot, and the second takes one again into the same memory.
TIC_API TicStatus tic_snapshot_create(TicInstance* instance, TicSnapshot** snapshot);
TIC_API TicStatus tic_snapshot_take(TicInstance* instance, TicSnapshot* snapshot);
// Into any instance of the same TicBundle on the same device. Where the settings give other shapes, it has
// the effects of tic_instance_resize.
TIC_API TicStatus tic_snapshot_restore(TicInstance* instance, const TicSnapshot* snapshot);
// In bytes.
TIC_API size_t tic_snapshot_size(const TicSnapshot* snapshot);
TIC_API void tic_snapshot_destroy(TicSnapshot* snapshot);

// A hash of the fields' values and the random state, which is the same on every target and layout. The bundle
// must be built with --exact or --state-hash. It is a launch with a result, and this call waits for it.
TIC_API TicStatus tic_state_hash(TicInstance* instance, uint64_t* hash);
// The same in two steps, for a recorded frame or to do other work meanwhile. The ticket is as for
// tic_read_ticket.
TIC_API TicStatus tic_launch_state_hash(TicInstance* instance, uint64_t* ticket);
TIC_API TicStatus tic_read_state_hash(TicInstance* instance, uint64_t ticket, uint64_t* hash);

// ---- Profiling ----

typedef enum TicProfileKind {
  TIC_PROFILE_KERNEL = 0,
  TIC_PROFILE_PARALLEL_LOOP = 1,
  TIC_PROFILE_SERIAL_TASK = 2,  // serial code that a GPU runs between loops
  TIC_PROFILE_KIND_FORCE_32_BITS = 0x7fffffff
} TicProfileKind;

struct TicProfileEntry {
  const TicKernel* kernel;
  TicProfileKind kind;
  uint32_t line;
  const char* file;
  uint64_t count;  // of runs
  double seconds;  // in all
};

// Lists each kernel that has run, followed by those of its loops and tasks that have. The instance must
// have been made with `profile`. The list is valid until the next call on the instance.
TIC_API TicStatus tic_profile(TicInstance* instance, const TicProfileEntry* const** entries, size_t* count);

#ifdef __cplusplus
}
#endif

#endif  // TIC_RUNTIME_H
