// error: --workgroup-size
gpu.module @kernels {
  gpu.func @main() kernel {
    gpu.return
  }
}
