// A game on SDL3's GPU API, which draws straight from a field. The mouse moves the bowl.
// With a file's name it plays for some seconds with no window, and saves the last frame as a PNG.
#include <SDL3/SDL.h>
#include <rain.h>
#include <stdio.h>
#include <stdlib.h>

#include "drop_frag.h"
#include "drop_vert.h"
#include "sdl3_device.h"

enum { SIDE = 512, UNATTENDED_FRAMES = 360 };
static const float time_step = 1.0f / 60;

static void require(bool has_worked, const char* (*cause)(void)) {
  if (has_worked) return;
  fprintf(stderr, "rain: %s\n", cause());
  exit(EXIT_FAILURE);
}
#define SDL(call) require(call, SDL_GetError)
#define TIC(call) require((call) == TIC_OK, tic_last_error)

static SDL_GPUShader* load_shader(SDL_GPUDevice* gpu, const uint32_t* code, size_t size,
                                  SDL_GPUShaderStage stage) {
  const SDL_GPUShaderCreateInfo info = {size, (const Uint8*)code, "main", SDL_GPU_SHADERFORMAT_SPIRV, stage};
  SDL_GPUShader* shader = SDL_CreateGPUShader(gpu, &info);
  SDL(shader);
  return shader;
}

static SDL_GPUGraphicsPipeline* make_pipeline(SDL_GPUDevice* gpu, SDL_GPUTextureFormat format) {
  const SDL_GPUVertexBufferDescription drops = {.pitch = sizeof(rain_Drop)};
  const SDL_GPUVertexAttribute drop = {.format = SDL_GPU_VERTEXELEMENTFORMAT_FLOAT4};
  const SDL_GPUColorTargetDescription screen = {.format = format};
  const SDL_GPUGraphicsPipelineCreateInfo info = {
      .vertex_shader = load_shader(gpu, drop_vert, sizeof drop_vert, SDL_GPU_SHADERSTAGE_VERTEX),
      .fragment_shader = load_shader(gpu, drop_frag, sizeof drop_frag, SDL_GPU_SHADERSTAGE_FRAGMENT),
      .vertex_input_state = {&drops, 1, &drop, 1},
      .primitive_type = SDL_GPU_PRIMITIVETYPE_POINTLIST,
      .target_info = {&screen, 1}};
  SDL_GPUGraphicsPipeline* pipeline = SDL_CreateGPUGraphicsPipeline(gpu, &info);
  SDL(pipeline);
  SDL_ReleaseGPUShader(gpu, info.vertex_shader);
  SDL_ReleaseGPUShader(gpu, info.fragment_shader);
  return pipeline;
}

static void draw(SDL_GPUCommandBuffer* commands, SDL_GPUTexture* screen, SDL_GPUGraphicsPipeline* pipeline,
                 rain_Instance rain) {
  const TicFieldStorage* drops;
  TIC(rain_drops_storage(rain, &drops));
  const SDL_GPUBufferBinding vertices = {(SDL_GPUBuffer*)(uintptr_t)drops->buffer, (Uint32)drops->offset};
  const SDL_GPUColorTargetInfo target = {
      .texture = screen, .clear_color = {0.02f, 0.03f, 0.08f, 1}, .load_op = SDL_GPU_LOADOP_CLEAR};
  SDL_GPURenderPass* pass = SDL_BeginGPURenderPass(commands, &target, 1, NULL);
  SDL_BindGPUGraphicsPipeline(pass, pipeline);
  SDL_BindGPUVertexBuffers(pass, 0, &vertices, 1);
  SDL_DrawGPUPrimitives(pass, rain_drops_count, 1, 0, 0);
  SDL_EndGPURenderPass(pass);
}

static void play(SDL_GPUDevice* gpu, rain_Instance rain) {
  SDL_Window* window = SDL_CreateWindow("rain", SIDE, SIDE, 0);
  SDL(window && SDL_ClaimWindowForGPUDevice(gpu, window));
  SDL_GPUGraphicsPipeline* pipeline = make_pipeline(gpu, SDL_GetGPUSwapchainTextureFormat(gpu, window));
  for (bool goes_on = true; goes_on;) {
    for (SDL_Event event; SDL_PollEvent(&event);) goes_on = goes_on && event.type != SDL_EVENT_QUIT;
    float mouse;
    SDL_GetMouseState(&mouse, NULL);
    int32_t score;
    TIC(rain_advance(rain, 2 * mouse / SIDE - 1, time_step, &score));
    char title[32];
    SDL_snprintf(title, sizeof title, "rain: %d caught", score);
    SDL_SetWindowTitle(window, title);
    SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(gpu);
    SDL_GPUTexture* screen;
    SDL(commands && SDL_WaitAndAcquireGPUSwapchainTexture(commands, window, &screen, NULL, NULL));
    if (screen) draw(commands, screen, pipeline, rain);
    SDL(SDL_SubmitGPUCommandBuffer(commands));
  }
  SDL_ReleaseGPUGraphicsPipeline(gpu, pipeline);
  SDL_ReleaseWindowFromGPUDevice(gpu, window);
  SDL_DestroyWindow(window);
}

static void save_picture(SDL_GPUDevice* gpu, rain_Instance rain, const char* path) {
  const SDL_GPUTextureCreateInfo image = {SDL_GPU_TEXTURETYPE_2D,
                                          SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
                                          SDL_GPU_TEXTUREUSAGE_COLOR_TARGET,
                                          SIDE,
                                          SIDE,
                                          1,
                                          1};
  const SDL_GPUTransferBufferCreateInfo download = {SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, 4 * SIDE * SIDE};
  const SDL_GPUTextureRegion screen = {
      .texture = SDL_CreateGPUTexture(gpu, &image), .w = SIDE, .h = SIDE, .d = 1};
  const SDL_GPUTextureTransferInfo pixels = {.transfer_buffer = SDL_CreateGPUTransferBuffer(gpu, &download)};
  SDL_GPUGraphicsPipeline* pipeline = make_pipeline(gpu, image.format);
  SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(gpu);
  SDL(screen.texture && pixels.transfer_buffer && commands);
  draw(commands, screen.texture, pipeline, rain);
  SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
  SDL_DownloadFromGPUTexture(pass, &screen, &pixels);
  SDL_EndGPUCopyPass(pass);
  SDL(SDL_SubmitGPUCommandBuffer(commands) && SDL_WaitForGPUIdle(gpu));
  SDL_Surface* picture =
      SDL_CreateSurfaceFrom(SIDE, SIDE, SDL_PIXELFORMAT_RGBA32,
                            SDL_MapGPUTransferBuffer(gpu, pixels.transfer_buffer, false), 4 * SIDE);
  SDL(picture && SDL_SavePNG(picture, path));
  SDL_DestroySurface(picture);
  SDL_ReleaseGPUTransferBuffer(gpu, pixels.transfer_buffer);
  SDL_ReleaseGPUTexture(gpu, screen.texture);
  SDL_ReleaseGPUGraphicsPipeline(gpu, pipeline);
}

static void play_unattended(SDL_GPUDevice* gpu, rain_Instance rain, const char* path) {
  int32_t score;
  for (int frame = 1; frame < UNATTENDED_FRAMES; ++frame) TIC(rain_advance(rain, 0.2f, time_step, NULL));
  TIC(rain_advance(rain, 0.2f, time_step, &score));
  save_picture(gpu, rain, path);
  printf("%d caught\n", score);
}

int main(int count, char** arguments) {
  if (count > 1) SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
  SDL(SDL_Init(SDL_INIT_VIDEO));
  SDL_GPUDevice* gpu = sdl3_create_gpu(false, NULL);
  SDL(gpu);
  TicDevice* device;
  TicBundle* bundle;
  rain_Instance rain;
  TIC(sdl3_device_create(gpu, NULL, 0, &device));
  TIC(rain_load_bundle(NULL, &bundle));
  TIC(tic_instance_create(device, bundle, NULL, &rain.handle));
  TIC(rain_start(rain));
  if (count > 1)
    play_unattended(gpu, rain, arguments[1]);
  else
    play(gpu, rain);
  tic_instance_destroy(rain.handle);
  tic_bundle_destroy(bundle);
  tic_device_destroy(device);
  SDL_DestroyGPUDevice(gpu);
  SDL_Quit();
  return EXIT_SUCCESS;
}
