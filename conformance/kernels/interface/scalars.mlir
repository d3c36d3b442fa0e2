// Each scalar takes a slot of 4 bytes or an aligned slot of 8, after the sizes. Bindings follow argument positions.
gpu.module @kernels {
  gpu.func @main(%flag: i1, %byte: i8, %out: memref<?xi64>, %long: i64, %half: f16, %real: f32) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %size = memref.dim %out, %c0 : memref<?xi64>
    %0 = arith.index_cast %size : index to i64
    %1 = arith.extui %flag : i1 to i64
    %2 = arith.extui %byte : i8 to i64
    %3 = arith.fptosi %half : f16 to i64
    %4 = arith.fptosi %real : f32 to i64
    %all = vector.from_elements %0, %1, %2, %long, %3, %4 : vector<6xi64>
    vector.store %all, %out[%c0] : memref<?xi64>, vector<6xi64>
    gpu.return
  }
}

// classes: + buffer-block latest
// buffer out i64 at 2: 0*6
// expect out: 6 1 200 5000000000 -12 1000

// case: push
// push: index 6, i1 1, i8 200, i64 5000000000, f16 -12, f32 1000

// case: uniform
// flags: --scalars uniform
// uniform block i32 at 6: 6 1 200 0 0x2a05f200 1 0xca00 0x447a0000

// case: buffer
// flags: --scalars buffer
// push: index 6
// buffer flag i1 at 0: 1
// buffer byte i8: 200
// buffer long i64 at 3: 5000000000
// buffer half f16: -12
// buffer real f32: 1000

// case: some-bound
// flags: --bind 1=-56 --bind 3=5000000000 --bind 4=-12.0
// push: index 6, i1 1, f32 1000

// case: all-bound
// flags: --bind 0=1 --bind 1=-56 --bind 2=6 --bind 3=5000000000 --bind 4=-12 --bind 5=1000.0

// case: index-64
// flags: --index-bits 64
// push: i64 6, i1 1, i8 200, i64 5000000000, f16 -12, f32 1000
