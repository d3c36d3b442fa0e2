#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Samples { float16_t samples[]; };
layout(binding = 1) readonly buffer Valid { uint8_t valid[]; };
layout(binding = 2) writeonly buffer Kept { uint8_t kept[]; };
layout(binding = 3) writeonly buffer Signs { uint16_t signs[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    float16_t value = samples[i];
    bool is_valid = valid[i] != uint8_t(0), is_loud = abs(value) > 1.25hf;
    bool keep = is_valid && is_loud;
    kept[i] = uint8_t(keep);
    signs[i] = float16BitsToUint16(float16_t(keep)) | (float16BitsToUint16(value) & 0x8000us);
}
