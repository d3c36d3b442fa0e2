// C += A * B on f16 with f32 sums, in register tiles of 2x4 that overhang every edge.
//
// push: index 5 7 7 6 5 6
// buffer a f16: -9 6 2 9 -5 -8 8 1 2 8 9 -9 1 9 -2 3 6 -7 -1 8 -9 2 7 3 -3 5 -7 -2 2 -8 -6 4 4 0 5
// buffer b f16: -9 3 6 5 9 -8 4 9 -1 -9 -5 7 -6 2 -8 0 0 -2 -8 -5 -5 9 5 -1 8 7 0 9 5 6 -4 3 -2 1 4 -8 -3 -9 5 5 -3 -5
// buffer c f32: 0..30
// expect c: -11 -144 -63 -28 -143 100 -218 -142 -54 42 -14 -115 49 179 -75 -131 2 24 108 141 20 -31 -7 149 -5 -90 99
// expect +: 206 111 -36
#matmul = {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                            affine_map<(m, n, k) -> (m, n)>],
           iterator_types = ["parallel", "parallel", "reduction"]}
!window = memref<?x?xf32, strided<[?, 1], offset: ?>>
gpu.module @kernels {
  gpu.func @main(%a: memref<?x?xf16>, %b: memref<?x?xf16>, %c: memref<?x?xf32>)
      kernel attributes {known_block_size = array<i32: 2, 3, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0_f16 = arith.constant 0.0 : f16
    %c0_f32 = arith.constant 0.0 : f32
    %x = gpu.global_id x
    %y = gpu.global_id y
    %rows = memref.dim %c, %c0 : memref<?x?xf32>
    %columns = memref.dim %c, %c1 : memref<?x?xf32>
    %depth = memref.dim %a, %c1 : memref<?x?xf16>
    %top = affine.apply affine_map<(y) -> (y * 2)>(%y)
    %left = affine.apply affine_map<(x) -> (x * 4)>(%x)
    %height = affine.min affine_map<(top)[rows] -> (2, rows - top)>(%top)[%rows]
    %width = affine.min affine_map<(left)[columns] -> (4, columns - left)>(%left)[%columns]
    %window = memref.subview %c[%top, %left] [%height, %width] [1, 1] : memref<?x?xf32> to !window
    %start = vector.transfer_read %window[%c0, %c0], %c0_f32 : !window, vector<2x4xf32>
    %end = scf.for %k = %c0 to %depth step %c2 iter_args(%sums = %start) -> vector<2x4xf32> {
      %from_a = vector.transfer_read %a[%top, %k], %c0_f16 : memref<?x?xf16>, vector<2x2xf16>
      %from_b = vector.transfer_read %b[%k, %left], %c0_f16 : memref<?x?xf16>, vector<2x4xf16>
      %next = vector.contract #matmul %from_a, %from_b, %sums : vector<2x2xf16>, vector<2x4xf16> into vector<2x4xf32>
      scf.yield %next : vector<2x4xf32>
    }
    vector.transfer_write %end, %window[%c0, %c0] : vector<2x4xf32>, !window
    gpu.return
  }
}
