// Calls that nest, return several values, return early from a loop, and take and return views.
//
// push: index 5 5
// buffer first i16: 0 91 97 10 323
// buffer second i16: 0 9 25 49 53
// expect first: 0 7 97 2 17
// expect second: 0 3 5 7 53
gpu.module @kernels {
  func.func private @divide(%a: i16, %b: i16) -> (i16, i16) {
    %quotient = arith.divsi %a, %b : i16
    %rest = arith.remsi %a, %b : i16
    return %quotient, %rest : i16, i16
  }

  func.func private @least_factor(%n: i16) -> i16 {
    %one = arith.constant 1 : i16
    %zero = arith.constant 0 : i16
    cf.br ^try(%one : i16)
  ^try(%previous: i16):
    %candidate = arith.addi %previous, %one : i16
    %parts:2 = call @divide(%n, %candidate) : (i16, i16) -> (i16, i16)
    %divides = arith.cmpi eq, %parts#1, %zero : i16
    cf.cond_br %divides, ^composite, ^check
  ^check:
    %more = arith.cmpi slt, %candidate, %parts#0 : i16
    cf.cond_br %more, ^try(%candidate : i16), ^prime
  ^composite:
    return %candidate : i16
  ^prime:
    return %n : i16
  }

  func.func private @tail(%m: memref<?xi16>) -> memref<4xi16, strided<[1], offset: 1>> {
    %view = memref.subview %m[1] [4] [1] : memref<?xi16> to memref<4xi16, strided<[1], offset: 1>>
    return %view : memref<4xi16, strided<[1], offset: 1>>
  }

  func.func private @factor_in_place(%m: memref<?xi16>, %at: index) {
    %view = call @tail(%m) : (memref<?xi16>) -> memref<4xi16, strided<[1], offset: 1>>
    %n = memref.load %view[%at] : memref<4xi16, strided<[1], offset: 1>>
    %factor = call @least_factor(%n) : (i16) -> i16
    memref.store %factor, %view[%at] : memref<4xi16, strided<[1], offset: 1>>
    return
  }

  gpu.func @main(%first: memref<?xi16>, %second: memref<?xi16>)
      kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    func.call @factor_in_place(%first, %i) : (memref<?xi16>, index) -> ()
    func.call @factor_in_place(%second, %i) : (memref<?xi16>, index) -> ()
    gpu.return
  }
}
