gpu.module @kernels {
  // Loads merge in any order, through a subview too. Stores of a scalar and a vector fill one word.
  gpu.func @neighbours(%x: memref<64x4xf32> {llvm.noalias}, %y: memref<64x4xi8> {llvm.noalias}, %a: i8, %b: vector<3xi8>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i = gpu.global_id x
    %second = memref.load %x[%i, %c1] : memref<64x4xf32>
    vector.store %b, %y[%i, %c1] : memref<64x4xi8>, vector<3xi8>
    %row = memref.subview %x[%i, 0] [1, 4] [1, 1] : memref<64x4xf32> to memref<4xf32, strided<[1], offset: ?>>
    %first = affine.load %row[0] : memref<4xf32, strided<[1], offset: ?>>
    memref.store %a, %y[%i, %c0] : memref<64x4xi8>
    gpu.return
  }

  // In place, each element is read before it is written, so both loads and stores merge.
  gpu.func @in_place(%x: memref<?xf16>) kernel {
    %i = gpu.global_id x
    %a = affine.load %x[symbol(%i) * 2] : memref<?xf16>
    affine.store %a, %x[symbol(%i) * 2] : memref<?xf16>
    %b = affine.load %x[symbol(%i) * 2 + 1] : memref<?xf16>
    affine.store %b, %x[symbol(%i) * 2 + 1] : memref<?xf16>
    gpu.return
  }

  // Nothing merges: across a store that may overlap, across a barrier, or where the alignment is not known.
  gpu.func @kept_apart(%x: memref<64xi32>, %y: memref<64xi32>) kernel {
    %i = gpu.global_id x
    %a = affine.load %x[0] : memref<64xi32>
    affine.store %a, %y[0] : memref<64xi32>
    %b = affine.load %x[1] : memref<64xi32>
    affine.store %b, %y[1] : memref<64xi32>
    gpu.barrier
    affine.store %b, %y[2] : memref<64xi32>
    %c = affine.load %x[symbol(%i)] : memref<64xi32>
    %d = affine.load %x[symbol(%i) + 1] : memref<64xi32>
    gpu.return
  }

  // A buffer that nothing changes is read in a whole block, but only where that cannot pass its end.
  gpu.func @gaps(%whole: memref<8xi32>, %short: memref<7xi32>) kernel {
    %a = affine.load %whole[4] : memref<8xi32>
    %b = affine.load %whole[6] : memref<8xi32>
    %c = affine.load %short[4] : memref<7xi32>
    %d = affine.load %short[6] : memref<7xi32>
    gpu.return
  }

  // An attribute gives the alignment that the index does not show.
  gpu.func @promised(%x: memref<?xi32>, %i: index) kernel {
    %c1 = arith.constant 1 : index
    %next = arith.addi %i, %c1 : index
    %a = memref.load %x[%i] {alignment = 8} : memref<?xi32>
    %b = memref.load %x[%next] : memref<?xi32>
    gpu.return
  }
}
