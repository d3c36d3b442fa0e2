// Short-circuit conditions: branches that share targets without nesting, written out of order.
//
// buffer trace i32: 0*8
// expect trace: 400 200 302 220 400 105 326 127
gpu.module @kernels {
  gpu.func @main(%trace: memref<8xi32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c4_i32 = arith.constant 4 : i32
    %c20_i32 = arith.constant 20 : i32
    %c100_i32 = arith.constant 100 : i32
    %c200_i32 = arith.constant 200 : i32
    %c300_i32 = arith.constant 300 : i32
    %c400_i32 = arith.constant 400 : i32
    %i = gpu.thread_id x
    %n = arith.index_cast %i : index to i32
    %a = arith.trunci %n : i32 to i1
    %b = arith.cmpi uge, %n, %c4_i32 : i32
    %twos = arith.andi %n, %c2_i32 : i32
    %c = arith.cmpi ne, %twos, %c0_i32 : i32
    cf.cond_br %a, ^left, ^right
  ^join(%result: i32):
    memref.store %result, %trace[%i] : memref<8xi32>
    gpu.return
  ^second(%s: i32):
    %s2 = arith.addi %s, %c20_i32 : i32
    cf.cond_br %c, ^join(%s2 : i32), ^join(%s : i32)
  ^left:
    cf.cond_br %b, ^first(%c100_i32 : i32), ^second(%c200_i32 : i32)
  ^unreachable:
    cf.br ^first(%c0_i32 : i32)
  ^right:
    cf.cond_br %c, ^first(%c300_i32 : i32), ^second(%c400_i32 : i32)
  ^first(%f: i32):
    %f2 = arith.addi %f, %n : i32
    cf.cond_br %b, ^second(%f2 : i32), ^join(%f2 : i32)
  }
}
