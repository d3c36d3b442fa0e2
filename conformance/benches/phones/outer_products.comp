#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
layout(binding = 2) writeonly buffer C { vec4 c[]; };

void main() {
  uint x = gl_LocalInvocationID.x, y = gl_WorkGroupID.x;
  mat4 tile = mat4(0.0);
  for (uint k = 0; k < 128; ++k) tile += outerProduct(b[k * 64 + x], a[k * 4 + y]);
  for (uint n = 0; n < 4; ++n) c[(y * 4 + n) * 64 + x] = tile[n];
}
