// A program as it was written for this release: consumer TARGET BUNDLE STATE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bundle/sample.h"

static void expect(bool holds, int line) {
  if (holds) return;
  fprintf(stderr, "line %d failed; the latest error: %s\n", line, tic_last_error());
  exit(EXIT_FAILURE);
}
#define EXPECT(condition) expect(condition, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == TIC_OK)

static const uint64_t saved_hash = 0x15c88c858093ae67u;

static void keep_line(void* kept, const char* line) { snprintf(kept, 32, "%s", line); }

int main(int argc, char** argv) {
  EXPECT(argc == 4);
  char line[32] = "";
  const TicDeviceDesc device_desc = {.struct_size = sizeof device_desc, .target = argv[1]};
  const TicInstanceDesc desc = {.struct_size = sizeof desc, .print = keep_line, .print_user = line};
  TicDevice* device;
  TicBundle* bundle;
  sample_Instance instance;
  EXPECT_OK(tic_device_create(&device_desc, &device));
  EXPECT_OK(sample_load_bundle(argv[2], &bundle));
  EXPECT_OK(tic_instance_create(device, bundle, &desc, &instance.handle));
  EXPECT_OK(tic_instance_load(instance.handle, argv[3]));

  const TicBundleInfo* info = tic_bundle_info(bundle);
  EXPECT(info->kernel_count == 6 && info->kernels[2]->parameters[2]->format == TIC_FORMAT_R8);
  EXPECT(info->fields[3]->origin[0] == -4 && info->fields[3]->node->parent->capacity == 3);

  uint64_t hash;
  TicSnapshot* loaded;
  EXPECT_OK(tic_state_hash(instance.handle, &hash));
  EXPECT(hash == saved_hash);
  EXPECT_OK(tic_snapshot_create(instance.handle, &loaded));

  float depth[2], glow[2];
  int32_t charge[2], far;
  bool lit[40];
  const int64_t outpost = 987654, one = 1;
  EXPECT_OK(sample_depth_read(instance, depth, 2));
  EXPECT_OK(sample_glow_read(instance, glow, 2));
  EXPECT_OK(sample_charge_read(instance, charge, 2));
  EXPECT_OK(sample_lit_read(instance, lit, 40));
  EXPECT_OK(tic_read_region(instance.handle, info->fields[9], &outpost, &one, &far, sizeof far));
  EXPECT(depth[1] == -2 && glow[1] == 1.25f && charge[1] == -15 && lit[33] && !lit[32] && far == 6);

  // The state's seed and counter decide this number.
  uint32_t drawn;
  EXPECT_OK(sample_mark(instance, 20, 9, &drawn));
  EXPECT(drawn == 2583023369u && strcmp(line, "marked 20") == 0);
  int32_t marks[sample_marks_count];
  EXPECT_OK(sample_marks_read(instance, marks, sample_marks_count));
  EXPECT(marks[0] == 0 && marks[1] == 5 && marks[24] == 9);

  // 5 + 9, and then three times the sum of `tiled`, which is 40.
  int32_t sum, tiled[sample_tiled_count];
  EXPECT_OK(sample_gather(instance, &sum));
  EXPECT_OK(sample_tiled_read(instance, tiled, sample_tiled_count));
  EXPECT(sum == 134 && tiled[2] == 3 && tiled[4] == 4);

  const float scales[] = {0, 0.25f, 1};
  uint8_t shades[3] = {0};
  sample_Body body = {.place = {1, 2}};
  EXPECT_OK(sample_move(instance, body, (sample_move_scales){.data = scales, .shape = {3}},
                        (sample_move_shades){.data = shades, .extents = {3, 1}}, &body));
  EXPECT(body.kind == 7 && body.place.x == 5.5f && body.place.y == 9 && body.links[1] == -2);
  EXPECT(shades[1] == 64 && shades[2] == 255);

  // The state has brought its settings.
  int32_t side;
  float heights[30];
  EXPECT_OK(sample_side_get(instance, &side));
  EXPECT(side == 5 && info->settings[0]->value.integer == 2 && sample_heights_extent_in(instance, 1) == 6);
  EXPECT_OK(sample_heights_read(instance, heights, sample_heights_count_in(instance)));
  EXPECT(heights[29] == 11.25f);

  // What a resize keeps is a quarter of 0, 1, 2, 10, 11 and 12.
  const TicSettingValue gain = sample_gain_setting(2);
  const TicInstanceDesc other_desc = {
      .struct_size = sizeof other_desc, .settings = &gain, .setting_count = 1};
  sample_Instance other;
  float scaled;
  EXPECT_OK(sample_side_set(instance, 2));
  EXPECT_OK(tic_instance_create(device, bundle, &other_desc, &other.handle));
  EXPECT_OK(
      sample_scaled_sum(other, (sample_scaled_sum_values){.field = sample_heights_view(instance)}, &scaled));
  EXPECT(scaled == 18);
  tic_instance_destroy(other.handle);

  EXPECT(sample_mark(instance, 0, -1, &drawn) == TIC_CHECK_FAILED);
  EXPECT(strstr(tic_last_error(), "-1 is not positive") != NULL);
  EXPECT_OK(tic_snapshot_restore(instance.handle, loaded));
  EXPECT_OK(tic_state_hash(instance.handle, &hash));
  EXPECT(hash == saved_hash);
  tic_snapshot_destroy(loaded);
  tic_instance_destroy(instance.handle);
  tic_bundle_destroy(bundle);
  tic_device_destroy(device);
  return EXIT_SUCCESS;
}
