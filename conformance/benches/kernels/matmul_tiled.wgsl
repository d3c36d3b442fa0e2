// C = A * B, staged through tiles of 8x8 in workgroup memory.
@group(0) @binding(0) var<storage, read> a: array<f32, 65536>;
@group(0) @binding(1) var<storage, read> b: array<f32, 65536>;
@group(0) @binding(2) var<storage, read_write> c: array<f32, 65536>;
var<workgroup> a_tile: array<f32, 64>;
var<workgroup> b_tile: array<f32, 64>;

@compute @workgroup_size(8, 8, 1)
fn main(@builtin(local_invocation_id) inner: vec3<u32>, @builtin(global_invocation_id) outer: vec3<u32>) {
    var sum = 0.0;
    for (var start = 0u; start < 256u; start += 8u) {
        a_tile[inner.y * 8u + inner.x] = a[outer.y * 256u + start + inner.x];
        b_tile[inner.y * 8u + inner.x] = b[(start + inner.y) * 256u + outer.x];
        workgroupBarrier();
        for (var k = 0u; k < 8u; k++) {
            sum = fma(a_tile[inner.y * 8u + k], b_tile[k * 8u + inner.x], sum);
        }
        workgroupBarrier();
    }
    c[outer.y * 256u + outer.x] = sum;
}
