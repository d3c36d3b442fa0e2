// With one bit for each bool, 32 invocations share a word. Vectors and atomics start at any bit.
//
// flags: --bool-bits 1
// groups: 2
// push: index 45 46
// buffer flags bit: 1 1 0 1 0 1 0 1 1 0 0 1 1 0 1 1 1 0 0 0 1 0 1 0 0 0 1 0 1 0*7 1 1 0 1 0 1 0 1 1
// buffer inverted bit: 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0 1 0
// buffer copied bit: 0*45
// buffer parity bit: 1 0 1
// expect inverted: 1 0 1 0 0 1 0 1 0 1 0 0 1 1 0 0 1 0 0 0 1 1 1 0 1 0 1 1 1 0 1 0 1*7 0 0 1 0 0 1 0
// expect copied: 0 1 1 0 1 0 1 0 1 1 0 0 1 1 0 1 1 1 0 0 0 1 0 1 0 0 0 1 0 1 0*7 1 1 0 1 0 1 0 1
gpu.module @kernels {
  gpu.func @main(%flags: memref<?xi1>, %inverted: memref<?xi1>, %copied: memref<45xi1>, %parity: memref<3xi1>)
      kernel attributes {known_block_size = array<i32: 20, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %true = arith.constant true
    %i = gpu.global_id x
    %flag = memref.load %flags[%i] : memref<?xi1>
    %not = arith.xori %flag, %true : i1
    %shifted = arith.addi %i, %c3 : index
    memref.store %not, %inverted[%shifted] : memref<?xi1>
    %old = memref.atomic_rmw xori %flag, %parity[%c1] : (i1, memref<3xi1>) -> i1
    %few = arith.cmpi ult, %i, %c4 : index
    scf.if %few {
      %at = affine.apply affine_map<(i) -> (i * 11)>(%i)
      %next = arith.addi %at, %c1 : index
      %run = vector.load %flags[%at] : memref<?xi1>, vector<11xi1>
      vector.store %run, %copied[%next] : memref<45xi1>, vector<11xi1>
    }
    gpu.return
  }
}
