// flags: -convert-gpu-to-spirv -spirv-update-vce

module attributes {gpu.container_module} {
  // CHECK: spirv.module @__spv__kernels Logical GLSL450 requires #spirv.vce<v1.0, [Shader], [SPV_KHR_storage_buffer_storage_class]>
  // CHECK: spirv.func @fill
  // CHECK-SAME: {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}
  // CHECK-SAME: {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>}
  // CHECK-SAME: spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>
  // CHECK-NOT: @wide
  // CHECK: gpu.module @kernels
  gpu.module @kernels {
    gpu.func @fill(%x: memref<8xf32>, %value: f32) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
      %i = gpu.thread_id x
      memref.store %value, %x[%i] : memref<8xf32>
      gpu.return
    }
    // remark: 18:14: f64 needs Float64
    gpu.func @wide(%value: f64) kernel { gpu.return }
  }
}
