#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { uvec4 x[]; };
layout(binding = 1) readonly buffer Skip { uvec4 skip[]; };
layout(binding = 2) writeonly buffer Y { uvec4 y[]; };

uint relu(uint a, uint b) { return packHalf2x16(max(unpackHalf2x16(a) + unpackHalf2x16(b), 0.0)); }

void main() {
  uint id = gl_GlobalInvocationID.x;
  uvec4 a = x[id], b = skip[id];
  y[id] = uvec4(relu(a.x, b.x), relu(a.y, b.y), relu(a.z, b.z), relu(a.w, b.w));
}
