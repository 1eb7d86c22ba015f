// SDL3's GPU API as a device of tic's. Build bundles with --bindings sdl3.
#ifndef SDL3_DEVICE_H
#define SDL3_DEVICE_H

#include <SDL3/SDL_gpu.h>
#include <tic/graphics.h>

#ifdef __cplusplus
extern "C" {
#endif

// tic's shaders need Vulkan 1.1, and SDL by default asks for 1.0. `features` is null, or a
// VkPhysicalDeviceFeatures.
SDL_GPUDevice* sdl3_create_gpu(bool debugs, void* features);

// `gpu` is made as above, and must outlive all that is made on the result. The capabilities, such as
// "float64", are those of its features. A TicHandle of a storage buffer, as in TicFieldStorage, is an
// SDL_GPUBuffer*.
TicStatus sdl3_device_create(SDL_GPUDevice* gpu, const char* const* capabilities, size_t capability_count,
                             TicDevice** device);

#ifdef __cplusplus
}
#endif

#endif
