// A loop with two entries.
//
// error: irreducible
gpu.module @kernels {
  gpu.func @main(%a: i1, %b: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    cf.cond_br %a, ^left, ^right
  ^left:
    cf.cond_br %b, ^right, ^done
  ^right:
    cf.cond_br %b, ^done, ^left
  ^done:
    gpu.return
  }
}
