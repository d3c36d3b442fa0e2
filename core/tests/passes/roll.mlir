#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

// One factor is loaded again slice by slice, and the other, which is computed, goes through private memory.
gpu.func @large(%x: memref<?x?xf16>, %y: memref<vector<8x8xf32>>, %i: index) kernel {
  %halves = vector.load %x[%i, %i] : memref<?x?xf16>, vector<8x32xf16>
  %left = arith.extf %halves : vector<8x32xf16> to vector<8x32xf32>
  %turned = vector.transpose %left, [1, 0] : vector<8x32xf32> to vector<32x8xf32>
  %start = memref.load %y[] : memref<vector<8x8xf32>>
  %sum = vector.contract #product %left, %turned, %start : vector<8x32xf32>, vector<32x8xf32> into vector<8x8xf32>
  memref.store %sum, %y[] : memref<vector<8x8xf32>>
  gpu.return
}

gpu.func @costly(%y: memref<vector<8x16xf32>>) kernel {
  %v = memref.load %y[] : memref<vector<8x16xf32>>
  %w = math.erf %v : vector<8x16xf32>
  memref.store %w, %y[] : memref<vector<8x16xf32>>
  gpu.return
}

gpu.func @small(%y: memref<vector<8x8xf32>>) kernel {
  %v = memref.load %y[] : memref<vector<8x8xf32>>
  %w = math.erf %v : vector<8x8xf32>
  %sum = vector.contract #product %v, %w, %v : vector<8x8xf32>, vector<8x8xf32> into vector<8x8xf32>
  memref.store %sum, %y[] : memref<vector<8x8xf32>>
  gpu.return
}
