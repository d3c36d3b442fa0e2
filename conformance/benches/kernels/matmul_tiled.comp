#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
shared float a_tile[64], b_tile[64];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0; start < 256; start += 8) {
        a_tile[y * 8 + x] = a[row * 256 + start + x];
        b_tile[y * 8 + x] = b[(start + y) * 256 + column];
        barrier();
        for (uint k = 0; k < 8; k++) sum = fma(a_tile[y * 8 + k], b_tile[k * 8 + x], sum);
        barrier();
    }
    c[row * 256 + column] = sum;
}
