// Runs kernels through an engine's own graphics layer, given as a table of calls. C99.
#ifndef TIC_GRAPHICS_H
#define TIC_GRAPHICS_H

#include <tic/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// A buffer, a pipeline or a texture of the layer's. Never 0.
typedef uint64_t TicHandle;

typedef enum TicBufferUse {
  TIC_BUFFER_STORAGE = 0,    // for shaders, uploads and copies; an engine may also draw from it
  TIC_BUFFER_READ_BACK = 1,  // is only copied to, and then read
  TIC_BUFFER_COUNTS = 2,     // is only copied to, and then gives an indirect dispatch its three counts
  TIC_BUFFER_USE_FORCE_32_BITS = 0x7fffffff
} TicBufferUse;

// Where a shader has something: a descriptor set or a register space, and the binding or register in it.
typedef struct TicSlot {
  uint32_t set, number;
} TicSlot;

typedef struct TicShaderBuffer {
  TicSlot slot;
  bool writable;
} TicShaderBuffer;

typedef struct TicShader {
  const void* code;  // text has no final null
  size_t code_size;
  const void* bytecode;  // of HLSL, if the bundle was built with --shader-compiler
  size_t bytecode_size;
  const char* entry;
  const char* label;  // such as "advance (sparks.tk:27)"
  uint32_t group_size;
  const TicShaderBuffer* buffers;
  uint32_t buffer_count;
  uint32_t argument_size;      // at most 128, and may be 0
  bool has_uniform_arguments;  // otherwise they are push constants
  TicSlot arguments;
} TicShader;

typedef struct TicBufferRange {
  TicHandle buffer;
  size_t offset, size;
} TicBufferRange;

typedef struct TicDispatch {
  TicHandle pipeline;
  const TicShader* shader;       // that it was made of
  const TicBufferRange* ranges;  // one for each of the shader's buffers
  const void* arguments;
  uint32_t groups;   // along x
  TicHandle counts;  // if not 0, a buffer that starts with the counts to use in place of `groups`
} TicDispatch;

// One level of one layer of a texture, and where its texels lie in a storage buffer.
typedef struct TicTextureCopy {
  TicHandle texture;
  uint32_t level, layer;
  uint32_t width, height, depth;  // at least 1
  TicHandle buffer;
  size_t offset, texel_size, row_stride, slice_stride;
  bool to_texture;
} TicTextureCopy;

// The calls come from one thread at a time, inside a call to tic, and must not call tic. All that return a
// status may fail, with TIC_OUT_OF_MEMORY, TIC_DEVICE_LOST or any other. `describe_failure` then gives the
// cause.
typedef struct TicGraphicsDesc {
  size_t struct_size;
  void* user;
  const char* target;  // whose shaders the layer takes: "vulkan", "hlsl", "msl", "opengl" or "gles"
  const char* name;    // of the device
  bool is_software;    // it may be a software driver, whose faults need workarounds
  const char* const* capabilities;  // such as "float64"
  size_t capability_count;
  // A member that is 0 takes Vulkan's least. With `offset_alignment` 0, every range starts at 0.
  TicLimits limits;
  bool dispatches_indirectly;  // otherwise bundles need --no-indirect

  // The contents may be anything. A buffer may be destroyed while commands that use it have yet to run.
  TicStatus (*create_buffer)(void* user, size_t size, TicBufferUse use, TicHandle* buffer);
  void (*destroy_buffer)(void* user, TicHandle buffer, TicBufferUse use);
  // The commands that write it have ended.
  TicStatus (*read_buffer)(void* user, const TicBufferRange* from, void* data);
  TicStatus (*create_pipeline)(void* user, const TicShader* shader, TicHandle* pipeline);
  void (*destroy_pipeline)(void* user, TicHandle pipeline);

  // Commands. An upload takes the bytes at once. A copy is from a storage buffer to another buffer.
  TicStatus (*upload)(void* user, const TicBufferRange* to, const void* data);
  TicStatus (*copy)(void* user, const TicBufferRange* from, const TicBufferRange* to, TicBufferUse to_use);
  TicStatus (*dispatch)(void* user, const TicDispatch* dispatch);
  // Starts the commands so far. A call to tic leaves none waiting, and numbers count from 1.
  TicStatus (*submit)(void* user, uint64_t number);
  // Says whether all submissions up to this one have ended. If it `blocks`, it first waits for that.
  TicStatus (*poll)(void* user, uint64_t number, bool blocks, bool* have_ended);

  // The rest may be null.

  // Later commands wait for all earlier ones, and see their writes. Null if they always do.
  TicStatus (*barrier)(void* user);
  TicStatus (*copy_texture)(void* user, const TicTextureCopy* copy);
  const char* (*describe_failure)(void* user);
  // The last call, once the device and all that was made on it are gone. It also ends a failed creation.
  void (*release)(void* user);
} TicGraphicsDesc;

// Copies the table and its names.
TIC_API TicStatus tic_graphics_device_create(const TicGraphicsDesc* desc, TicDevice** device);

// The storage buffer stays the caller's. `size` is a multiple of 4.
TIC_API TicStatus tic_graphics_buffer_wrap(TicDevice* device, TicHandle handle, size_t size,
                                           TicBuffer** buffer);

// Makes a texture an argument. A launch copies it to a buffer with `copy_texture`, and back if it stores to
// it.
TIC_API TicStatus tic_graphics_texture_wrap(TicDevice* device, TicHandle handle, TicImageShape shape,
                                            uint32_t levels, uint32_t layers, TicBuffer** buffer);

#ifdef __cplusplus
}
#endif

#endif  // TIC_GRAPHICS_H
