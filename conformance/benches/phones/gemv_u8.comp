#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer W { ivec4 w[]; };
layout(binding = 1) readonly buffer X { uvec4 x[]; };
layout(binding = 2) writeonly buffer Y { int y[]; };

void main() {
  uint row = gl_GlobalInvocationID.x;
  int sum = 0;
  for (uint k = 0; k < 48; ++k) {
    ivec4 weights = w[row * 48 + k];
    uvec4 inputs = x[k];
    for (int shift = 0; shift < 32; shift += 8) {
      ivec4 terms = (weights << (24 - shift) >> 24) * ivec4(inputs >> shift & 255);
      sum += terms.x + terms.y + terms.z + terms.w;
    }
  }
  y[row] = sum;
}
