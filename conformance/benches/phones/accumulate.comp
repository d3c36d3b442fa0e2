#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) readonly buffer Weights { float weights[]; };
layout(binding = 2) buffer Y { float y[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  float weight = weights[id], sum = y[id];
  for (uint row = 0; row < 100; ++row) sum += x[row * 256 + id] * weight;
  y[id] = sum;
}
