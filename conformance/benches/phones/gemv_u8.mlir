// Signed weights times unsigned activations, as a contraction of sixteen bytes.
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}
gpu.module @kernels {
  gpu.func @main(%w: memref<256x768xi8>, %x: memref<768xi8>, %y: memref<256xi32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %row = gpu.global_id x
    %zero = arith.constant 0 : i32
    %total = affine.for %k = 0 to 768 step 16 iter_args(%sum = %zero) -> i32 {
      %weights = vector.load %w[%row, %k] : memref<256x768xi8>, vector<16xi8>
      %inputs = vector.load %x[%k] : memref<768xi8>, vector<16xi8>
      %signed = arith.extsi %weights : vector<16xi8> to vector<16xi32>
      %unsigned = arith.extui %inputs : vector<16xi8> to vector<16xi32>
      %next = vector.contract #dot %signed, %unsigned, %sum : vector<16xi32>, vector<16xi32> into i32
      affine.yield %next : i32
    }
    memref.store %total, %y[%row] : memref<256xi32>
    gpu.return
  }
}
