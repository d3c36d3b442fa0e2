#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer W { vec4 w[]; };
layout(binding = 1) readonly buffer X { vec4 x[]; };
layout(binding = 2) writeonly buffer Y { float y[]; };

void main() {
  uint row = gl_GlobalInvocationID.x;
  float sum = 0.0;
  for (uint k = 0; k < 128; k += 2) sum += dot(w[row * 128 + k], x[k]) + dot(w[row * 128 + k + 1], x[k + 1]);
  y[row] = sum;
}
