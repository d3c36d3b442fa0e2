// classes: extended opencl
// valid: what it prints goes to a validation layer
gpu.module @kernels {
  gpu.func @main(%n: i32, %x: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.printf "starting\n"
    gpu.printf "%d and %f\n", %n, %x : i32, f32
    gpu.return
  }
}
