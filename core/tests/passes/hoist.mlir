// The sum stays in a register through both loops, and the factor and its row are found once.
gpu.func @known_trips(%x: memref<?x?xf32> {llvm.noalias}, %y: memref<?xf32> {llvm.noalias}, %i: index, %n: index) kernel {
  affine.for %a = 0 to 100 {
    affine.for %b = 0 to 100 {
      %row = arith.divui %i, %n : index
      %factor = memref.load %x[%row, %i] : memref<?x?xf32>
      %term = memref.load %x[%a, %b] : memref<?x?xf32>
      %old = memref.load %y[%row] : memref<?xf32>
      %new = math.fma %term, %factor, %old : f32
      memref.store %new, %y[%row] : memref<?xf32>
    }
  }
  gpu.return
}

// Without a trip there is no access and no division. The neighbour is another place.
gpu.func @unknown_trips(%y: memref<?xindex>, %i: index, %n: index) kernel {
  affine.for %a = 0 to %n {
    %c1 = arith.constant 1 : index
    %next = arith.addi %i, %c1 : index
    %quotient = arith.divui %i, %n : index
    %neighbour = memref.load %y[%next] : memref<?xindex>
    %old = memref.load %y[%i] : memref<?xindex>
    %term = arith.muli %neighbour, %quotient : index
    %new = arith.addi %old, %term : index
    memref.store %new, %y[%i] : memref<?xindex>
  }
  gpu.return
}

// In turn: arguments that may overlap, a barrier, an atomic operation, and a store that not every trip makes.
gpu.func @unchanged(%x: memref<?xi32>, %y: memref<?xi32>, %z: memref<i32> {llvm.noalias}, %i: index, %b: i1) kernel {
  affine.for %a = 0 to 100 {
    %v = memref.load %x[%i] : memref<?xi32>
    memref.store %v, %y[%a] : memref<?xi32>
  }
  affine.for %a = 0 to 100 {
    %v = memref.load %z[] : memref<i32>
    gpu.barrier
    memref.store %v, %y[%a] : memref<?xi32>
  }
  affine.for %a = 0 to 100 {
    %v = memref.load %z[] : memref<i32>
    %w = memref.atomic_rmw addi %v, %y[%a] : (i32, memref<?xi32>) -> i32
  }
  affine.for %a = 0 to 100 {
    %v = memref.load %z[] : memref<i32>
    %w = arith.addi %v, %v : i32
    scf.if %b {
      memref.store %w, %z[] : memref<i32>
    }
  }
  gpu.return
}
