#version 450
layout(location = 0) in vec4 drop;
layout(location = 0) out vec3 colour;

void main() {
  gl_Position = vec4(drop.xy, 0, 1);
  gl_PointSize = 1;
  colour = mix(vec3(1, 0.6, 0.2), vec3(0.3, 0.7, 1), min(length(drop.zw), 1));
}
