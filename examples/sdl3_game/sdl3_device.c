#include "sdl3_device.h"

#include <SDL3/SDL.h>

// SDL orders its passes and keeps what they use, so each command is a pass and nothing here tracks a buffer.
enum { READ_SET = 0, WRITE_SET = 1, ARGUMENT_SET = 2, MAX_BUFFERS = 8, MAX_FENCES = 64 };

typedef struct Layer {
  SDL_GPUDevice* gpu;
  SDL_GPUCommandBuffer* commands;
  SDL_GPUFence* fences[MAX_FENCES];  // of the submissions after `ended`, by their numbers
  uint64_t ended;
} Layer;

static void* from_handle(TicHandle handle) { return (void*)(uintptr_t)handle; }

static TicStatus give(void* made, TicHandle* handle, TicStatus failure) {
  *handle = (uintptr_t)made;
  return made ? TIC_OK : failure;
}

static SDL_GPUCommandBuffer* commands_of(Layer* layer) {
  if (!layer->commands) layer->commands = SDL_AcquireGPUCommandBuffer(layer->gpu);
  return layer->commands;
}

static TicStatus create_buffer(void* user, size_t size, TicBufferUse use, TicHandle* buffer) {
  const Layer* layer = user;
  const SDL_GPUTransferBufferCreateInfo download = {SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, (Uint32)size, 0};
  const SDL_GPUBufferCreateInfo storage = {SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ |
                                               SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE |
                                               SDL_GPU_BUFFERUSAGE_VERTEX,
                                           (Uint32)size, 0};
  const SDL_GPUBufferCreateInfo counts = {SDL_GPU_BUFFERUSAGE_INDIRECT, (Uint32)size, 0};
  if (size > SDL_MAX_UINT32) {
    SDL_SetError("SDL's buffers have less than 4 GiB");
    return TIC_OUT_OF_MEMORY;
  }
  if (use == TIC_BUFFER_READ_BACK)
    return give(SDL_CreateGPUTransferBuffer(layer->gpu, &download), buffer, TIC_OUT_OF_MEMORY);
  return give(SDL_CreateGPUBuffer(layer->gpu, use == TIC_BUFFER_COUNTS ? &counts : &storage), buffer,
              TIC_OUT_OF_MEMORY);
}

static void destroy_buffer(void* user, TicHandle buffer, TicBufferUse use) {
  const Layer* layer = user;
  if (use == TIC_BUFFER_READ_BACK)
    SDL_ReleaseGPUTransferBuffer(layer->gpu, from_handle(buffer));
  else
    SDL_ReleaseGPUBuffer(layer->gpu, from_handle(buffer));
}

static TicStatus read_buffer(void* user, const TicBufferRange* from, void* data) {
  const Layer* layer = user;
  const char* bytes = SDL_MapGPUTransferBuffer(layer->gpu, from_handle(from->buffer), false);
  if (!bytes) return TIC_SYSTEM_ERROR;
  SDL_memcpy(data, bytes + from->offset, from->size);
  SDL_UnmapGPUTransferBuffer(layer->gpu, from_handle(from->buffer));
  return TIC_OK;
}

static TicStatus create_pipeline(void* user, const TicShader* shader, TicHandle* pipeline) {
  const Layer* layer = user;
  SDL_GPUComputePipelineCreateInfo info = {.code_size = shader->code_size,
                                           .code = shader->code,
                                           .entrypoint = shader->entry,
                                           .format = SDL_GPU_SHADERFORMAT_SPIRV,
                                           .num_uniform_buffers = shader->argument_size > 0,
                                           .threadcount_x = shader->group_size,
                                           .threadcount_y = 1,
                                           .threadcount_z = 1};
  bool fits =
      shader->argument_size == 0 || (shader->has_uniform_arguments && shader->arguments.set == ARGUMENT_SET);
  for (uint32_t k = 0; k < shader->buffer_count; ++k) {
    const TicShaderBuffer* buffer = &shader->buffers[k];
    Uint32* count =
        buffer->writable ? &info.num_readwrite_storage_buffers : &info.num_readonly_storage_buffers;
    fits = fits && buffer->slot.set == (buffer->writable ? WRITE_SET : READ_SET) &&
           buffer->slot.number == *count;
    ++*count;
  }
  if (!fits) {
    SDL_SetError("SDL has its own sets; build the bundle with --bindings sdl3");
    return TIC_UNSUPPORTED;
  }
  return give(SDL_CreateGPUComputePipeline(layer->gpu, &info), pipeline, TIC_SYSTEM_ERROR);
}

static void destroy_pipeline(void* user, TicHandle pipeline) {
  SDL_ReleaseGPUComputePipeline(((Layer*)user)->gpu, from_handle(pipeline));
}

static SDL_GPUBufferRegion region_of(const TicBufferRange* range) {
  return (SDL_GPUBufferRegion){from_handle(range->buffer), (Uint32)range->offset, (Uint32)range->size};
}

static TicStatus upload(void* user, const TicBufferRange* to, const void* data) {
  Layer* layer = user;
  if (!commands_of(layer)) return TIC_SYSTEM_ERROR;
  const SDL_GPUTransferBufferCreateInfo info = {SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, (Uint32)to->size, 0};
  const SDL_GPUTransferBufferLocation staging = {SDL_CreateGPUTransferBuffer(layer->gpu, &info), 0};
  if (!staging.transfer_buffer) return TIC_OUT_OF_MEMORY;
  void* bytes = SDL_MapGPUTransferBuffer(layer->gpu, staging.transfer_buffer, false);
  if (bytes) {
    SDL_memcpy(bytes, data, to->size);
    SDL_UnmapGPUTransferBuffer(layer->gpu, staging.transfer_buffer);
    const SDL_GPUBufferRegion region = region_of(to);
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(layer->commands);
    SDL_UploadToGPUBuffer(pass, &staging, &region, false);
    SDL_EndGPUCopyPass(pass);
  }
  SDL_ReleaseGPUTransferBuffer(layer->gpu, staging.transfer_buffer);
  return bytes ? TIC_OK : TIC_SYSTEM_ERROR;
}

static TicStatus copy(void* user, const TicBufferRange* from, const TicBufferRange* to, TicBufferUse to_use) {
  Layer* layer = user;
  if (!commands_of(layer)) return TIC_SYSTEM_ERROR;
  SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(layer->commands);
  if (to_use == TIC_BUFFER_READ_BACK) {
    const SDL_GPUBufferRegion source = region_of(from);
    const SDL_GPUTransferBufferLocation target = {from_handle(to->buffer), (Uint32)to->offset};
    SDL_DownloadFromGPUBuffer(pass, &source, &target);
  } else {
    const SDL_GPUBufferLocation source = {from_handle(from->buffer), (Uint32)from->offset};
    const SDL_GPUBufferLocation target = {from_handle(to->buffer), (Uint32)to->offset};
    SDL_CopyGPUBufferToBuffer(pass, &source, &target, (Uint32)to->size, false);
  }
  SDL_EndGPUCopyPass(pass);
  return TIC_OK;
}

static TicStatus dispatch(void* user, const TicDispatch* command) {
  Layer* layer = user;
  const TicShader* shader = command->shader;
  SDL_GPUBuffer* read[MAX_BUFFERS];
  SDL_GPUStorageBufferReadWriteBinding written[MAX_BUFFERS];
  Uint32 read_count = 0, written_count = 0;
  for (uint32_t k = 0; k < shader->buffer_count; ++k) {
    SDL_GPUBuffer* buffer = from_handle(command->ranges[k].buffer);
    if (shader->buffers[k].writable)
      written[written_count++] = (SDL_GPUStorageBufferReadWriteBinding){.buffer = buffer};
    else
      read[read_count++] = buffer;
  }
  if (!commands_of(layer)) return TIC_SYSTEM_ERROR;
  SDL_GPUComputePass* pass = SDL_BeginGPUComputePass(layer->commands, NULL, 0, written, written_count);
  if (!pass) return TIC_SYSTEM_ERROR;
  SDL_BindGPUComputePipeline(pass, from_handle(command->pipeline));
  SDL_BindGPUComputeStorageBuffers(pass, 0, read, read_count);
  if (shader->argument_size > 0)
    SDL_PushGPUComputeUniformData(layer->commands, 0, command->arguments, shader->argument_size);
  if (command->counts)
    SDL_DispatchGPUComputeIndirect(pass, from_handle(command->counts), 0);
  else
    SDL_DispatchGPUCompute(pass, command->groups, 1, 1);
  SDL_EndGPUComputePass(pass);
  return TIC_OK;
}

static TicStatus poll_fences(void* user, uint64_t number, bool blocks, bool* have_ended) {
  Layer* layer = user;
  for (; layer->ended < number; ++layer->ended) {
    SDL_GPUFence** fence = &layer->fences[(layer->ended + 1) % MAX_FENCES];
    if (blocks && !SDL_WaitForGPUFences(layer->gpu, true, fence, 1)) return TIC_DEVICE_LOST;
    if (!blocks && !SDL_QueryGPUFence(layer->gpu, *fence)) break;
    SDL_ReleaseGPUFence(layer->gpu, *fence);
    *fence = NULL;
  }
  *have_ended = layer->ended >= number;
  return TIC_OK;
}

static TicStatus submit(void* user, uint64_t number) {
  Layer* layer = user;
  bool has_room = number <= MAX_FENCES;
  if (!has_room && poll_fences(layer, number - MAX_FENCES, true, &has_room) != TIC_OK) return TIC_DEVICE_LOST;
  if (!commands_of(layer)) return TIC_SYSTEM_ERROR;
  SDL_GPUFence* fence = SDL_SubmitGPUCommandBufferAndAcquireFence(layer->commands);
  layer->commands = NULL;
  layer->fences[number % MAX_FENCES] = fence;
  return fence ? TIC_OK : TIC_DEVICE_LOST;
}

static const char* describe_failure(void* user) {
  (void)user;
  return SDL_GetError();
}

static void release(void* user) {
  Layer* layer = user;
  SDL_WaitForGPUIdle(layer->gpu);
  for (int k = 0; k < MAX_FENCES; ++k)
    if (layer->fences[k]) SDL_ReleaseGPUFence(layer->gpu, layer->fences[k]);
  SDL_free(layer);
}

SDL_GPUDevice* sdl3_create_gpu(bool debugs, void* features) {
  enum { VULKAN_1_1 = 1 << 22 | 1 << 12 };
  SDL_GPUVulkanOptions options = {.vulkan_api_version = VULKAN_1_1,
                                  .vulkan_10_physical_device_features = features};
  const SDL_PropertiesID wishes = SDL_CreateProperties();
  SDL_SetBooleanProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
  SDL_SetBooleanProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, debugs);
  SDL_SetPointerProperty(wishes, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_OPTIONS_POINTER, &options);
  SDL_GPUDevice* gpu = SDL_CreateGPUDeviceWithProperties(wishes);
  SDL_DestroyProperties(wishes);
  return gpu;
}

TicStatus sdl3_device_create(SDL_GPUDevice* gpu, const char* const* capabilities, size_t capability_count,
                             TicDevice** device) {
  Layer* layer = SDL_calloc(1, sizeof *layer);
  if (!layer) return TIC_OUT_OF_MEMORY;
  layer->gpu = gpu;
  const char* name =
      SDL_GetStringProperty(SDL_GetGPUDeviceProperties(gpu), SDL_PROP_GPU_DEVICE_NAME_STRING, "SDL3");
  const TicGraphicsDesc desc = {
      .struct_size = sizeof desc,
      .user = layer,
      .target = "vulkan",
      .name = name,
      .is_software = SDL_strstr(name, "llvmpipe") || SDL_strstr(name, "SwiftShader"),
      .capabilities = capabilities,
      .capability_count = capability_count,
      .limits = {.buffer_count = MAX_BUFFERS},
      .dispatches_indirectly = true,
      .create_buffer = create_buffer,
      .destroy_buffer = destroy_buffer,
      .read_buffer = read_buffer,
      .create_pipeline = create_pipeline,
      .destroy_pipeline = destroy_pipeline,
      .upload = upload,
      .copy = copy,
      .dispatch = dispatch,
      .submit = submit,
      .poll = poll_fences,
      .describe_failure = describe_failure,
      .release = release};
  return tic_graphics_device_create(&desc, device);
}
