// Softmax of each row in two passes, the first keeping a running maximum and sum. -inf masks an element.
//
// tolerance: 1e-4
// push: index 3 5 3 5
// buffer logits f32: 1 2 3 4 -inf 90 91.5 -inf 89 -20 -3*5
// buffer out f32: 9*15
// expect out: 0.032058604 0.08714432 0.23688284 0.6439143 0 0.17095277 0.76615715 0 0.06289001 0 0.2*5
gpu.module @kernels {
  gpu.func @main(%logits: memref<?x?xf32>, %out: memref<?x?xf32>)
      kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_f32 = arith.constant 1.0 : f32
    %row = gpu.global_id x
    %width = memref.dim %logits, %c1 : memref<?x?xf32>
    %first = memref.load %logits[%row, %c0] : memref<?x?xf32>
    %peak, %mass = scf.for %j = %c1 to %width step %c1 iter_args(%max = %first, %sum = %c1_f32) -> (f32, f32) {
      %x = memref.load %logits[%row, %j] : memref<?x?xf32>
      %new_max = arith.maxnumf %max, %x : f32
      %drop = arith.subf %max, %new_max : f32
      %below = arith.subf %x, %new_max : f32
      %rescale = math.exp %drop : f32
      %term = math.exp %below : f32
      %new_sum = math.fma %sum, %rescale, %term : f32
      scf.yield %new_max, %new_sum : f32, f32
    }
    scf.for %j = %c0 to %width step %c1 {
      %x = memref.load %logits[%row, %j] : memref<?x?xf32>
      %below = arith.subf %x, %peak : f32
      %term = math.exp %below : f32
      %share = arith.divf %term, %mass : f32
      memref.store %share, %out[%row, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
