// Prints the state's hash after 2,000 substeps of the MPM in mpm.tic.
#include <inttypes.h>
#include <stdio.h>
#include <tic/runtime.h>

int main(void) {
  const TicBundleDesc desc = {.struct_size = sizeof desc, .path = "mpm.tic"};
  TicDevice* device = NULL;
  TicBundle* bundle = NULL;
  TicInstance* instance = NULL;
  const TicKernel *init = NULL, *advance = NULL;
  uint64_t hash = 0;
  bool has_failed =
      tic_device_create(NULL, &device) || tic_bundle_load(&desc, &bundle) ||
      tic_instance_create(device, bundle, NULL, &instance) || tic_bundle_find_kernel(bundle, "init", &init) ||
      tic_bundle_find_kernel(bundle, "advance", &advance) || tic_launch(instance, init, NULL, 0);
  for (int frame = 0; frame < 40 && !has_failed; ++frame) has_failed = tic_launch(instance, advance, NULL, 0);
  has_failed = has_failed || tic_state_hash(instance, &hash);
  if (has_failed)
    puts(tic_last_error());
  else
    printf("%016" PRIx64 "\n", hash);
  tic_instance_destroy(instance);
  tic_bundle_destroy(bundle);
  tic_device_destroy(device);
  return has_failed;
}
