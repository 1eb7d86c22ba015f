// Packet traversal: a tile of rays shares one stack, and enters a node if any ray does. That is another algorithm.
#include "common.isph"

struct Node { float low[3], high[3]; int child, sphere; };

export void render(const uniform Node nodes[], const uniform float spheres[], uniform float depth[], uniform int side,
                   uniform int begin, uniform int end) {
  const uniform float origin[3] = {8, 8, -14};
  foreach_tiled (y = begin ... end, x = 0 ... side) {
    float direction[3] = {(x + 0.5f) / side - 0.5f, (y + 0.5f) / side - 0.5f, 1}, inverse[3], nearest = 100;
    float scale = 1 / sqrt(direction[0] * direction[0] + direction[1] * direction[1] + 1);
    UNROLLED(c, 3) inverse[c] = 1 / (direction[c] *= scale);
    uniform int stack[32], top = 0;
    stack[top++] = 1;
    while (top > 0) {
      const uniform Node& node = nodes[stack[--top]];
      float enter = 0, leave = nearest;
      UNROLLED(c, 3) {
        float a = (node.low[c] - origin[c]) * inverse[c], b = (node.high[c] - origin[c]) * inverse[c];
        enter = max(enter, min(a, b));
        leave = min(leave, max(a, b));
      }
      if (!any(enter <= leave)) continue;
      if (node.sphere < 0) {
        stack[top++] = node.child + 1;
        stack[top++] = node.child;
        continue;
      }
      const uniform float* uniform s = spheres + 4 * node.sphere;
      float along = 0;
      uniform float outside = -s[3] * s[3];
      UNROLLED(c, 3) {
        along += (s[c] - origin[c]) * direction[c];
        outside += (s[c] - origin[c]) * (s[c] - origin[c]);
      }
      float d = along * along - outside;
      if (d > 0) nearest = min(nearest, along - sqrt(d));
    }
    depth[y * side + x] = nearest;
  }
}
