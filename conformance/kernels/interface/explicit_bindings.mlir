// A `func.func` kernel that places its own arguments, one of them a scalar.
//
// classes: + buffer-block
// buffer x f32 at 5: 1 2
// buffer scale f32 at 1: 1.5
// expect x: 1.5 3
func.func @scale(%x: memref<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 5)>},
                 %scale: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>})
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
  %i = gpu.global_id x
  %value = memref.load %x[%i] : memref<2xf32>
  %scaled = arith.mulf %value, %scale : f32
  memref.store %scaled, %x[%i] : memref<2xf32>
  return
}
