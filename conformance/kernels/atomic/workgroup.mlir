// Atomics in workgroup memory hand out each ticket once.
//
// buffer taken i32: 0*16
// buffer out_i16 i16: 7*16
// buffer out_f32 f32: 7*16
// expect taken: 1*16
gpu.module @kernels {
  gpu.func @main(%taken: memref<16xi32>, %out_i16: memref<16xi16>, %out_f32: memref<16xf32>)
      workgroup(%counters: memref<2xi16, 3>, %total: memref<f32, 3>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_f32 = arith.constant 0.0 : f32
    %c0.5_f32 = arith.constant 0.5 : f32
    %c0_i16 = arith.constant 0 : i16
    %c1_i16 = arith.constant 1 : i16
    %c7_i16 = arith.constant 7 : i16
    %c1_i32 = arith.constant 1 : i32
    %i = gpu.global_id x
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.store %c7_i16, %counters[%c0] : memref<2xi16, 3>
      memref.store %c0_i16, %counters[%c1] : memref<2xi16, 3>
      memref.store %c0_f32, %total[] : memref<f32, 3>
    }
    gpu.barrier
    %ticket = memref.atomic_rmw addi %c1_i16, %counters[%c1] : (i16, memref<2xi16, 3>) -> i16
    %before = memref.atomic_rmw addf %c0.5_f32, %total[] : (f32, memref<f32, 3>) -> f32
    %slot = arith.index_castui %ticket : i16 to index
    memref.store %c1_i32, %taken[%slot] : memref<16xi32>
    gpu.barrier
    %load = memref.load %counters[%c0] : memref<2xi16, 3>
    affine.store %load, %out_i16[%i] : memref<16xi16>
    // expect out_i16[0]: 7*16
    %load_1 = memref.load %total[] : memref<f32, 3>
    affine.store %load_1, %out_f32[%i] : memref<16xf32>
    // expect out_f32[0]: 8*16
    gpu.return
  }
}
