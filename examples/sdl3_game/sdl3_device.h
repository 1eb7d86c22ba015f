// SDL3's GPU API as a device of tic's. Build bundles with --bindings sdl3.
#ifndef SDL3_DEVICE_H
#define SDL3_DEVICE_H

#include <SDL3/SDL_gpu.h>
#include <tic/graphics.h>

#ifdef __cplusplus
extern "C" {
#endif

// `gpu` takes SPIR-V, and must outlive all that is made on the result. A TicHandle of a storage buffer, as in
// TicFieldStorage, is an SDL_GPUBuffer*.
TicStatus sdl3_device_create(SDL_GPUDevice* gpu, TicDevice** device);

#ifdef __cplusplus
}
#endif

#endif
