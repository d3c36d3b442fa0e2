#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer W { int w[]; };
layout(binding = 1) readonly buffer Scales { float scales[]; };
layout(binding = 2) writeonly buffer Y { vec4 y[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  ivec4 word = ivec4(w[id]);
  float scale = scales[id / 4];
  y[2 * id] = vec4(word << ivec4(28, 24, 20, 16) >> 28) * scale;
  y[2 * id + 1] = vec4(word << ivec4(12, 8, 4, 0) >> 28) * scale;
}
