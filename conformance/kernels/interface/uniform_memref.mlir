// A memref in a uniform buffer is as dense as any other.
//
// classes: + buffer-block latest
// uniform words f32: 1..9
// uniform bytes i8: 10..26
// buffer out f32: 0*8
// expect out: 11 13 15 17 19 21 23 25
gpu.module @kernels {
  gpu.func @main(%words: memref<8xf32, #spirv.storage_class<Uniform>>, %bytes: memref<16xi8, 4>, %out: memref<8xf32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.global_id x
    %word = memref.load %words[%i] : memref<8xf32, #spirv.storage_class<Uniform>>
    %byte = memref.load %bytes[%i] : memref<16xi8, 4>
    %real = arith.sitofp %byte : i8 to f32
    %sum = arith.addf %word, %real : f32
    memref.store %sum, %out[%i] : memref<8xf32>
    gpu.return
  }
}
