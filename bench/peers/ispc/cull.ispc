// All six planes without a branch, then a packed store. The caller makes one atomic for each batch.
#include "common.isph"

export uniform int cull(const uniform float x[], const uniform float y[], const uniform float z[], const uniform float radius[],
                        const uniform float planes[], uniform int found[], uniform int begin, uniform int end) {
  uniform int count = 0;
  foreach (i = begin ... end) {
    float least = 1e30f;
    UNROLLED(k, 6) least = min(least, planes[4 * k] * x[i] + planes[4 * k + 1] * y[i] + planes[4 * k + 2] * z[i] + planes[4 * k + 3]);
    if (least >= -radius[i]) count += packed_store_active2(found + count, i);
  }
  return count;
}
