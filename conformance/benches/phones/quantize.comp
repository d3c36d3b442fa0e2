#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { vec4 x[]; };
layout(binding = 1) writeonly buffer Y { uint y[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  uvec4 bytes = uvec4(ivec4(x[id] * 25.0)) & 255;
  y[id] = bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
