#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Weights { int weights[]; };
layout(binding = 1) readonly buffer Scales { uint scales[]; };
layout(binding = 2) readonly buffer X { uvec4 x[]; };
layout(binding = 3) writeonly buffer Y { float y[]; };

void main() {
    uint row = gl_GlobalInvocationID.x;
    float sum = 0.0;
    for (uint block = 0; block < 128; block++) {
        uint at = row * 128 + block;
        ivec4 word = ivec4(weights[at]);
        uvec4 halves = x[block];
        vec4 low = vec4((word << ivec4(28, 24, 20, 16)) >> 28);
        vec4 high = vec4((word << ivec4(12, 8, 4, 0)) >> 28);
        float product = dot(low, vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y)))
                      + dot(high, vec4(unpackHalf2x16(halves.z), unpackHalf2x16(halves.w)));
        sum = fma(product, unpackHalf2x16(scales[at >> 1] >> ((at & 1) << 4)).x, sum);
    }
    y[row] = sum;
}
