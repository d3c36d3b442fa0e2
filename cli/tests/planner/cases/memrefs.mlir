// case: an update in place needs no copy
// input 4: 1..5
// output 4: 2 4 6 8
// dispatches: 1
func.func @main(%x: memref<4xf32>) {
  linalg.add ins(%x, %x : memref<4xf32>, memref<4xf32>) outs(%x : memref<4xf32>)
  return
}

// case: two arguments are swapped, and the old one is returned
// input 2: 1 2
// input 2: 3 4
// output 2: 1 9
// output 2: 3 4
// output 2: 1 2
func.func @main(%a: memref<2xi32>, %b: memref<2xi32>) -> memref<2xi32> {
  %nine = arith.constant 9 : i32
  %t = memref.alloc() : memref<2xi32>
  memref.copy %a, %t : memref<2xi32> to memref<2xi32>
  memref.copy %b, %a : memref<2xi32> to memref<2xi32>
  memref.copy %t, %b : memref<2xi32> to memref<2xi32>
  affine.store %nine, %t[1] : memref<2xi32>
  return %t : memref<2xi32>
}

// case: independent turns run in parallel, and dependent ones in order
// input 100x2: 1*200
// input 100: 1*100
// output 100x2: 2*200
// output 100: 1..101
// dispatches: 2
func.func @main(%x: memref<100x2xi32>, %y: memref<100xi32>) {
  affine.for %i = 0 to 100 {
    affine.for %j = 0 to 2 {
      %v = affine.load %x[%i, %j] : memref<100x2xi32>
      %s = arith.addi %v, %v : i32
      affine.store %s, %x[%i, %j] : memref<100x2xi32>
    }
  }
  affine.for %i = 1 to 100 {
    %p = affine.load %y[%i - 1] : memref<100xi32>
    %v = affine.load %y[%i] : memref<100xi32>
    %s = arith.addi %p, %v : i32
    affine.store %s, %y[%i] : memref<100xi32>
  }
  return
}

// case: a long loop in order writes all its elements
// input 70000: 0*70000
// output 70000: 0..70000
func.func @main(%y: memref<70000xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 1 to 70000 {
    %p = affine.load %y[%i - 1] : memref<70000xi32>
    %s = arith.addi %p, %one : i32
    affine.store %s, %y[%i] : memref<70000xi32>
  }
  return
}

// case: parallel loops write and reduce at once
// input 5: 3 -1 4 -1 5
// output: 10
// output: 5
// output 5: 9 1 16 1 25
func.func @main(%x: memref<5xi32>) -> (i32, i32) {
  %r:2 = affine.parallel (%i) = (0) to (5) reduce ("addi", "maxs") -> (i32, i32) {
    %v = affine.load %x[%i] : memref<5xi32>
    %s = arith.muli %v, %v : i32
    affine.store %s, %x[%i] : memref<5xi32>
    affine.yield %v, %v : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// case: a global is read, and another is changed
// output 2: 11 22
memref.global "private" constant @steps : memref<2xi32> = dense<[1, 2]>
memref.global "private" @state : memref<2xi32> = dense<[10, 20]>
func.func @main() -> memref<2xi32> {
  %steps = memref.get_global @steps : memref<2xi32>
  %state = memref.get_global @state : memref<2xi32>
  linalg.add ins(%state, %steps : memref<2xi32>, memref<2xi32>) outs(%state : memref<2xi32>)
  return %state : memref<2xi32>
}

// case: views of bytes
// input 8: 1 0 0 0 2 1 0 0
// output: 258
// output 8: 1 0 -2 -1 2 1 0 0
func.func @main(%bytes: memref<8xi8>) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %v = arith.constant -2 : i16
  %words = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi32>
  %half = memref.view %bytes[%c2][] : memref<8xi8> to memref<1xi16>
  memref.store %v, %half[%c0] : memref<1xi16>
  %w = affine.load %words[1] : memref<2xi32>
  return %w : i32
}

// case: strided views, on the host and in a launch
// input 2x3: 1..7
// output 2x3: 1 20 7 4 50 7
func.func @main(%x: memref<2x3xi32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %seven = arith.constant 7 : i32
  %ten = arith.constant 10 : i32
  %last = memref.reinterpret_cast %x to offset: [2], sizes: [2], strides: [3] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 2>>
  gpu.memset %last, %seven : memref<2xi32, strided<[3], offset: 2>>, i32
  %middle = memref.subview %x[0, %c1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: ?>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %v = memref.load %middle[%by] : memref<2xi32, strided<[3], offset: ?>>
    %w = arith.muli %v, %ten : i32
    memref.store %w, %middle[%by] : memref<2xi32, strided<[3], offset: ?>>
    gpu.terminator
  }
  return
}

// case: a single kernel has workgroup memory, branches, and more arguments than an old phone has bindings
// groups: 1 1 1
// input 2: 1 2
// input 2: 0 0
// input 2: 0 0
// input: 10
// input: 100
// output 2: 1 2
// output 2: 12 11
// output 2: 100 0
gpu.module @kernels {
  gpu.func @swap(%x: memref<?xi32>, %y: memref<2xi32>, %z: memref<2xi32>, %a: i32, %b: i32)
      workgroup(%shared: memref<2xi32, #gpu.address_space<workgroup>>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %other = arith.subi %c1, %t : index
    %v = memref.load %x[%t] : memref<?xi32>
    memref.store %v, %shared[%other] : memref<2xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %w = memref.load %shared[%t] : memref<2xi32, #gpu.address_space<workgroup>>
    %s = arith.addi %w, %a : i32
    memref.store %s, %y[%t] : memref<2xi32>
    %is_last = arith.cmpi eq, %t, %c1 : index
    cf.cond_br %is_last, ^end, ^first
  ^first:
    memref.store %b, %z[%t] : memref<2xi32>
    gpu.return
  ^end:
    gpu.return
  }
}

// case: float atomics in a parallel loop keep their order
// input 3: 16777216 1 1
// input: 0
// output 3: 16777216 1 1
// output: 16777216
func.func @main(%x: memref<3xf32>, %sum: memref<f32>) {
  scf.forall (%i) in (3) {
    %v = memref.load %x[%i] : memref<3xf32>
    %old = memref.atomic_rmw addf %v, %sum[] : (f32, memref<f32>) -> f32
  }
  return
}

// case: a kernel writes more arguments than a target has bindings
// input 2: 1 2
// input 2: 3 4
// input 2: 5 6
// input 2: 7 8
// input 2: 9 10
// input 2: 11 12
// output 2: 3 2
// output 2: 5 4
// output 2: 7 6
// output 2: 9 8
// output 2: 11 10
// output 2: 1 12
func.func @main(%a: memref<2xi32>, %b: memref<2xi32>, %c: memref<2xi32>, %d: memref<2xi32>, %e: memref<2xi32>, %f: memref<2xi32>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%x, %y, %z) in (%nx = %c1, %ny = %c1, %nz = %c1) threads(%i, %j, %k) in (%ni = %c1, %nj = %c1, %nk = %c1) {
    %u = memref.load %a[%i] : memref<2xi32>
    %v = memref.load %b[%i] : memref<2xi32>
    %w = memref.load %c[%i] : memref<2xi32>
    %p = memref.load %d[%i] : memref<2xi32>
    %q = memref.load %e[%i] : memref<2xi32>
    %r = memref.load %f[%i] : memref<2xi32>
    memref.store %v, %a[%i] : memref<2xi32>
    memref.store %w, %b[%i] : memref<2xi32>
    memref.store %p, %c[%i] : memref<2xi32>
    memref.store %q, %d[%i] : memref<2xi32>
    memref.store %r, %e[%i] : memref<2xi32>
    memref.store %u, %f[%i] : memref<2xi32>
    gpu.terminator
  }
  return
}
