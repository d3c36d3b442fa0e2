// A search whose result is loaded inside the loop, which each invocation leaves after a different number of turns.
//
// buffer m i32: 1 3 50 5 7 60
// buffer out_i32 i32: 7*4
gpu.module @kernels {
  gpu.func @main(%m: memref<6xi32>, %out_i32: memref<4xi32>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c10_i32 = arith.constant 10 : i32
    %i = gpu.global_id x
    %found:2 = scf.while (%at = %i) : (index) -> (index, i32) {
      %value = memref.load %m[%at] : memref<6xi32>
      %small = arith.cmpi slt, %value, %c10_i32 : i32
      scf.condition(%small) %at, %value : index, i32
    } do {
  ^body(%at: index, %value: i32):
      %next = arith.addi %at, %c1 : index
      scf.yield %next : index
    }
    affine.store %found#1, %out_i32[%i] : memref<4xi32>
    // expect out_i32[0]: 50 50 50 60
    gpu.return
  }
}
