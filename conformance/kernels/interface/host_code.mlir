// Kernels of the same name in two modules, among host code. Their workgroup sizes come from their launches.
#identity = affine_map<(i) -> (i)>
module attributes {gpu.container_module, vendor.note = #vendor.opaque<"{unbalanced"> ,
    spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [Shader, Int8], []>, #spirv.resource_limits<>>} {
  func.func @host(%m: memref<4xi8>, %t: tensor<4xf32>) -> tensor<4xf32> {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    gpu.launch_func @first::@fill blocks in (%c1, %c1, %c1) threads in (%c2, %c1, %c1) args(%m : memref<4xi8>)
    gpu.launch_func @second::@fill blocks in (%c1, %c1, %c1) threads in (%c3, %c1, %c1) args(%m : memref<4xi8>)
    "vendor.log"(%m) {text = "} // not a comment"} : (memref<4xi8>) -> ()
    %negated = linalg.generic {indexing_maps = [#identity], iterator_types = ["parallel"]} outs(%t : tensor<4xf32>) {
    ^bb0(%x: f32):
      %y = arith.negf %x : f32
      linalg.yield %y : f32
    } -> tensor<4xf32>
    return %negated : tensor<4xf32>
  }
  gpu.module @first {
    gpu.func @fill(%m: memref<4xi8>) kernel attributes {vendor.hint = [1, {nested = unit}]} {
      %i = gpu.thread_id x
      %value = arith.constant {vendor.tag} 1 : i8
      memref.store %value, %m[%i] : memref<4xi8> loc("model.py":12:3)
      gpu.return
    }
  }
  gpu.module @second {
    gpu.func @fill(%m: memref<4xi8>) kernel {
      %i = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
      %value = "arith.constant"() <{value = 2 : i8}> : () -> i8
      "memref.store"(%value, %m, %i) : (i8, memref<4xi8>, index) -> ()
      gpu.return
    }
  }
}

// buffer m i8: 0*4

// case: first
// flags: --entry first::fill
// expect m: 1 1

// case: second
// flags: --entry second::fill
// expect m: 2 2 2

// case: both
// valid: two entry points
