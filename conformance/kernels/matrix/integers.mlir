// The transpose of a matrix of bytes times that matrix, less 1, with the bytes read as signed and as unsigned.
//
// classes: extended
// buffer x i8: 21 -29 121 121 -126 32 78 49 25 5 8 -49 -92 -27 50 112
// buffer +: 118 -77 -121 124 43 66 80 -36 93 36 36 -31 -41 -31 54 0
// buffer +: -123 -124 -79 -2 25 120 71 -55 3 63 98 -15 55 -75 -11 103
// buffer +: -31 -124 73 -51 -16 127 -29 -61 -69 89 -74 27 -68 78 55 33
// buffer signed i32: 0*64
// buffer unsigned i32: 0*64
// expect signed: 44498 6921 4664 12983 -1408 -19403 5687 6268 6921 50732 7475 -6389 -5297 -35673 -7235 25720
// expect +: 4664 7475 57291 -8905 -15383 -18778 -10773 18724 12983 -6389 -8905 36937 -6031 10853 18220 -1457
// expect +: -1408 -5297 -15383 -6031 36399 -5901 -15309 -15005 -19403 -35673 -18778 10853 -5901 49307 14703 -23331
// expect +: 5687 -7235 -10773 18220 -15309 14703 26927 5087 6268 25720 18724 -1457 -15005 -23331 5087 34684
// expect unsigned: 126930 93449 96312 128951 124544 94773 88887 106876 93449 131628 108339 136971 100943 79271 93885 112760
// expect +: 96312 108339 113611 129591 92137 85158 85739 102436 128951 136971 129591 288841 177265 212325 166956 173135
// expect +: 124544 100943 92137 177265 188463 151027 113459 97891 94773 79271 85158 212325 151027 177819 117359 111837
// expect +: 88887 93885 85739 166956 113459 117359 137519 112607 106876 112760 102436 173135 97891 111837 112607 153468
!c = !gpu.mma_matrix<8x8xi32, "COp">
gpu.module @kernels {
  gpu.func @main(%x: memref<8x8xi8>, %signed: memref<8x8xi32>, %unsigned: memref<8x8xi32>)
      kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %minus_one = arith.constant -1 : i32
    %start = gpu.subgroup_mma_constant_matrix %minus_one : !c
    %sia = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index, transpose}
        : memref<8x8xi8> -> !gpu.mma_matrix<8x8xsi8, "AOp">
    %sib = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index}
        : memref<8x8xi8> -> !gpu.mma_matrix<8x8xsi8, "BOp">
    %sic = gpu.subgroup_mma_compute %sia, %sib, %start {a_transpose}
        : !gpu.mma_matrix<8x8xsi8, "AOp">, !gpu.mma_matrix<8x8xsi8, "BOp"> -> !c
    gpu.subgroup_mma_store_matrix %sic, %signed[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xi32>
    %uia = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index, transpose}
        : memref<8x8xi8> -> !gpu.mma_matrix<8x8xui8, "AOp">
    %uib = gpu.subgroup_mma_load_matrix %x[%c0, %c0] {leadDimension = 8 : index}
        : memref<8x8xi8> -> !gpu.mma_matrix<8x8xui8, "BOp">
    %uic = gpu.subgroup_mma_compute %uia, %uib, %start {a_transpose}
        : !gpu.mma_matrix<8x8xui8, "AOp">, !gpu.mma_matrix<8x8xui8, "BOp"> -> !c
    gpu.subgroup_mma_store_matrix %uic, %unsigned[%c0, %c0] {leadDimension = 8 : index} : !c, memref<8x8xi32>
    gpu.return
  }
}
