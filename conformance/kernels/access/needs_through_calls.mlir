// An atomic on a byte lies in a callee, behind a select of views, and after a load of the same buffer. The callee's two
// stores merge, and start inside a word in one of its calls.
//
// buffer counts i8: 1 2 3 4 5
// buffer y i8: 9*8
// expect counts: 3 2 5 4 5
// expect y: 5 5 9 5 5 9 9 9
!part = memref<2xi8, strided<[1], offset: ?>>
gpu.module @kernels {
  func.func @count(%counts: !part) {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i8
    %old = memref.atomic_rmw addi %one, %counts[%c0] : (i8, !part) -> i8
    return
  }
  func.func @twice(%y: memref<8xi8>, %at: index, %byte: i8) {
    affine.store %byte, %y[symbol(%at)] : memref<8xi8>
    affine.store %byte, %y[symbol(%at) + 1] : memref<8xi8>
    return
  }
  gpu.func @main(%counts: memref<5xi8>, %y: memref<8xi8>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %i = gpu.thread_id x
    %last = affine.load %counts[4] : memref<5xi8>
    %front = memref.subview %counts[%c0] [2] [1] : memref<5xi8> to !part
    %back = memref.subview %counts[%c2] [2] [1] : memref<5xi8> to !part
    %is_front = arith.cmpi ult, %i, %c2 : index
    %chosen = arith.select %is_front, %front, %back : !part
    func.call @count(%chosen) : (!part) -> ()
    %is_first = arith.cmpi eq, %i, %c0 : index
    scf.if %is_first {
      func.call @twice(%y, %c0, %last) : (memref<8xi8>, index, i8) -> ()
      func.call @twice(%y, %c3, %last) : (memref<8xi8>, index, i8) -> ()
    }
    gpu.return
  }
}
