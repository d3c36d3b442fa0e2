#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Table { float table[]; };
layout(binding = 1) readonly buffer Tokens { int tokens[]; };
layout(binding = 2) writeonly buffer Y { float y[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  y[id] = table[uint(clamp(tokens[id / 48], 0, 99)) * 48 + id % 48];
}
