// A loop of plain branches carries a view, and hands another to its exit. One branch is never taken.
//
// buffer m i16: 1 2 3 4 5 6 0 8 9 10 11 12
// buffer sums i16: 0 0
// expect sums: 21 0
// expect m[6]: -1
gpu.module @kernels {
  func.func @impossible() -> i16 {
    ub.unreachable
  }
  gpu.func @main(%m: memref<12xi16>, %sums: memref<2xi16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i16
    %mark = arith.constant -1 : i16
    %source, %totals = memref.distinct_objects %m, %sums : memref<12xi16>, memref<2xi16>
    memref.prefetch %source[%c0], read, locality<3>, data : memref<12xi16>
    affine.prefetch %source[2], read, locality<3>, data : memref<12xi16>
    %all = memref.cast %source : memref<12xi16> to memref<?xi16, strided<[1], offset: ?>>
    cf.br ^next(%all, %zero : memref<?xi16, strided<[1], offset: ?>>, i16)
  ^next(%rest: memref<?xi16, strided<[1], offset: ?>>, %sum: i16):
    %head = memref.load %rest[%c0] : memref<?xi16, strided<[1], offset: ?>>
    %one = memref.subview %rest[0] [1] [1] : memref<?xi16, strided<[1], offset: ?>> to memref<i16, strided<[], offset: ?>>
    %ends = arith.cmpi eq, %head, %zero : i16
    cf.cond_br %ends, ^found(%one : memref<i16, strided<[], offset: ?>>), ^check
  ^check:
    %negative = arith.cmpi slt, %head, %zero : i16
    cf.cond_br %negative, ^never, ^step
  ^never:
    %nothing = func.call @impossible() : () -> i16
    memref.store %nothing, %totals[%c1] : memref<2xi16>
    ub.unreachable
  ^step:
    %length = memref.dim %rest, %c0 : memref<?xi16, strided<[1], offset: ?>>
    %shorter = arith.subi %length, %c1 : index
    %tail = memref.subview %rest[1] [%shorter] [1]
        : memref<?xi16, strided<[1], offset: ?>> to memref<?xi16, strided<[1], offset: ?>>
    %more = arith.addi %sum, %head : i16
    cf.br ^next(%tail, %more : memref<?xi16, strided<[1], offset: ?>>, i16)
  ^found(%place: memref<i16, strided<[], offset: ?>>):
    memref.store %mark, %place[] : memref<i16, strided<[], offset: ?>>
    memref.store %sum, %totals[%c0] : memref<2xi16>
    gpu.return
  }
}
