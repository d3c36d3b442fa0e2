// newer.mlirbc is this file as `iree-opt --emit-bytecode` of IREE 3.14 writes it. Its MLIR is newer than 22: it gives
// many operations more properties, and has binary forms for affine maps, integer sets, strides and small floats.
gpu.module @namesake {
  gpu.func @main() kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    gpu.return
  }
}
gpu.module @kernels {
  func.func private @add(%x: f32, %y: f32) -> f32 {
    %sum = arith.addf %x, %y fastmath<contract> : f32
    return %sum : f32
  }
  gpu.func @main(%a: memref<4x8xf32, strided<[?, 2], offset: 3>>, %b: memref<?xf8E4M3FN>, %c: memref<?xf4E2M1FN>, %n: index)
      workgroup(%shared: memref<8xf32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %j = affine.apply affine_map<(d)[s] -> ((d * 3 + s) mod 7 - d floordiv 2 + s ceildiv 5)>(%i)[%n]
    %x = affine.load %a[1, symbol(%n) + 1] : memref<4x8xf32, strided<[?, 2], offset: 3>>
    %small = memref.load %b[%j] : memref<?xf8E4M3FN>
    %tiny = memref.load %c[%j] : memref<?xf4E2M1FN>
    %y = arith.extf %small : f8E4M3FN to f32
    %z = arith.extf %tiny : f4E2M1FN to f32
    %sum = func.call @add(%x, %y) : (f32, f32) -> f32
    memref.store %sum, %shared[%i] : memref<8xf32, #gpu.address_space<workgroup>>
    gpu.barrier
    %tile = vector.transfer_read %a[%i, %j], %z {permutation_map = affine_map<(d, e) -> (e, d)>}
        : memref<4x8xf32, strided<[?, 2], offset: 3>>, vector<2x2xf32>
    %row = vector.multi_reduction <add>, %tile, %z [0, 1] : vector<2x2xf32> to f32
    %weights = arith.constant dense<[1.0, -2.0]> : vector<2xf32>
    %product = vector.contract {
        indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
        iterator_types = ["parallel", "reduction"]} %tile, %weights, %weights : vector<2x2xf32>, vector<2xf32> into vector<2xf32>
    %first = vector.extract %product[0] : f32 from vector<2xf32>
    affine.if affine_set<()[s, t] : (s - 2 >= 0, t mod 2 == 0)>()[%n, %n] {
      %other = memref.load %shared[%j] : memref<8xf32, #gpu.address_space<workgroup>>
      %all = math.fma %other, %row, %first : f32
      memref.store %all, %a[%i, %j] : memref<4x8xf32, strided<[?, 2], offset: 3>>
    }
    gpu.return
  }
}
