// Nested `scf.if`, `index_switch` and `execute_region`. A value computed in one branch is not reused in another.
//
// buffer k_in index: 0 1 2 7 -1 100
// buffer out_i32 i32: 7*24
// buffer out_f16 f16: 7*6
gpu.module @kernels {
  gpu.func @main(%k_in: memref<6xindex>, %out_i32: memref<24xi32>, %out_f16: memref<6xf16>)
      kernel attributes {known_block_size = array<i32: 6, 1, 1>} {
    %c1_f16 = arith.constant 1.0 : f16
    %c2_f16 = arith.constant 2.0 : f16
    %c-10_i32 = arith.constant -10 : i32
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c3_i32 = arith.constant 3 : i32
    %c5_i32 = arith.constant 5 : i32
    %c70_i32 = arith.constant 70 : i32
    %i = gpu.global_id x
    %k = affine.load %k_in[%i] : memref<6xindex>
    %n = arith.index_cast %k : index to i32
    %small = arith.cmpi slt, %n, %c2_i32 : i32
    %chosen:2 = scf.if %small -> (i32, f16) {
      %square = arith.muli %n, %n : i32
      scf.yield %square, %c1_f16 : i32, f16
    } else {
      %odd = arith.trunci %n : i32 to i1
      %inner = scf.if %odd -> i32 {
        %square = arith.muli %n, %n : i32
        %negated = arith.subi %c0_i32, %square : i32
        scf.yield %negated : i32
      } else {
        scf.yield %n : i32
      }
      scf.yield %inner, %c2_f16 : i32, f16
    }
    affine.store %chosen#0, %out_i32[%i] : memref<24xi32>
    // expect out_i32[0]: 0 1 2 -49 1 100
    affine.store %chosen#1, %out_f16[%i] : memref<6xf16>
    // expect out_f16[0]: 1 1 2 2 1 2
    %muli = arith.muli %n, %n : i32
    affine.store %muli, %out_i32[%i + 6] : memref<24xi32>
    // expect out_i32[6]: 0 1 4 49 1 10000
    %switched = scf.index_switch %k -> i32
    case 7 {
      scf.yield %c70_i32 : i32
    }
    case 1 {
      scf.yield %chosen#0 : i32
    }
    case -1 {
      scf.yield %c-10_i32 : i32
    }
    default {
      %doubled = arith.addi %n, %n : i32
      scf.yield %doubled : i32
    }
    affine.store %switched, %out_i32[%i + 12] : memref<24xi32>
    // expect out_i32[12]: 0 1 4 70 -10 200
    %region = scf.execute_region -> i32 {
      cf.cond_br %small, ^early, ^late(%n : i32)
  ^early:
      scf.yield %c5_i32 : i32
  ^late(%left: i32):
      %less = arith.subi %left, %c3_i32 : i32
      %again = arith.cmpi sgt, %less, %c0_i32 : i32
      cf.cond_br %again, ^late(%less : i32), ^done
  ^done:
      scf.yield %less : i32
    }
    affine.store %region, %out_i32[%i + 18] : memref<24xi32>
    // expect out_i32[18]: 5 5 -1 -2 5 -2
    gpu.return
  }
}
