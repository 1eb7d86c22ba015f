// Runs a bundle's test_* kernels through SDL3, and prints what `tic test` would.
// Usage: run_suite BUNDLE
#include <SDL3/SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tic/runtime.h>
#include <vulkan/vulkan_core.h>

#include "sdl3_device.h"

static void require(TicStatus status) {
  if (status == TIC_OK) return;
  printf("%s\n", tic_last_error());
  exit(EXIT_FAILURE);
}

static bool is_test(const TicKernel* kernel) {
  const char* scope = strrchr(kernel->name, ':');
  return kernel->parameter_count == 0 && strncmp(scope ? scope + 1 : kernel->name, "test_", 5) == 0;
}

static const char* run_test(TicInstance* instance, const TicKernel* test) {
  bool has_ended = false;
  if (tic_check_kernel(instance, test) == TIC_UNSUPPORTED) return "skip";
  const bool has_run =
      tic_launch(instance, test, NULL, 0) == TIC_OK && tic_test_ended(instance, &has_ended) == TIC_OK;
  return has_run && has_ended ? "pass" : "FAIL";
}

static bool run_tests(TicDevice* device, const char* path) {
  const TicBundleDesc desc = {.struct_size = sizeof desc, .path = path};
  TicBundle* bundle;
  require(tic_bundle_load(&desc, &bundle));
  const TicBundleInfo* info = tic_bundle_info(bundle);
  int passed = 0, failed = 0;
  for (size_t k = 0; k < info->kernel_count; ++k) {
    if (!is_test(info->kernels[k])) continue;
    TicInstance* instance;
    require(tic_instance_create(device, bundle, NULL, &instance));
    const char* outcome = run_test(instance, info->kernels[k]);
    printf("  %s  %s\n", outcome, info->kernels[k]->name);
    if (outcome[0] != 'p') printf("%s\n", tic_last_error());
    fflush(stdout);
    passed += outcome[0] == 'p';
    failed += outcome[0] == 'F';
    tic_instance_destroy(instance);
  }
  tic_bundle_destroy(bundle);
  return passed > 0 && failed == 0;
}

int main(int count, char** arguments) {
  if (count != 2) return EXIT_FAILURE;
  TicDevice* device;
  VkPhysicalDeviceFeatures features = {.shaderFloat64 = VK_TRUE, .shaderInt64 = VK_TRUE};
  const char* capabilities[] = {"float64", "int64"};
  SDL_GPUDevice* gpu = SDL_Init(SDL_INIT_VIDEO) ? sdl3_create_gpu(true, &features) : NULL;
  if (!gpu) return printf("%s\n", SDL_GetError()), EXIT_FAILURE;
  require(sdl3_device_create(gpu, capabilities, 2, &device));
  const bool has_passed = run_tests(device, arguments[1]);
  tic_device_destroy(device);
  SDL_DestroyGPUDevice(gpu);
  SDL_Quit();
  return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
