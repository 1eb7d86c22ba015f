// Runs the test_* kernels of the bundle "bundle é" on each CPU variant, and prints how many passed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tic/runtime.h>

static void require(TicStatus status, const char* what) {
  if (status == TIC_OK) return;
  printf("%s: %s\n", what, tic_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const TicBundleDesc bundle_desc = {.struct_size = sizeof bundle_desc, .path = "bundle \xc3\xa9"};
  TicBundle* bundle;
  require(tic_bundle_load(&bundle_desc, &bundle), "loading");
  const TicBundleInfo* info = tic_bundle_info(bundle);
  for (size_t variant = 0; tic_cpu_variant(variant); ++variant) {
    const TicDeviceDesc desc = {
        .struct_size = sizeof desc, .cpu_variant = tic_cpu_variant(variant), .threads = 3};
    TicDevice* device;
    require(tic_device_create(&desc, &device), desc.cpu_variant);
    int passed = 0;
    for (size_t i = 0; i < info->kernel_count; ++i) {
      if (!strstr(info->kernels[i]->name, "test_")) continue;
      TicInstance* instance;
      require(tic_instance_create(device, bundle, NULL, &instance), desc.cpu_variant);
      require(tic_launch(instance, info->kernels[i], NULL, 0), info->kernels[i]->name);
      tic_instance_destroy(instance);
      ++passed;
    }
    printf("passed on %s: %d\n", desc.cpu_variant, passed);
    tic_device_destroy(device);
  }
  tic_bundle_destroy(bundle);
  return EXIT_SUCCESS;
}
