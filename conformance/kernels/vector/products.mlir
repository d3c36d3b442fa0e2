// Outer products, contractions and `fma`.
//
// buffer a_in f32: 1 2 3 -4 5 0.5
// buffer b_in f32: 2 -1 0 3 4 8
// buffer out_f32 f32: 7*33
#matmul = {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>,
                            affine_map<(m, n, k) -> (m, n)>],
           iterator_types = ["parallel", "parallel", "reduction"]}
#transposed = {indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (n, k)>,
                                affine_map<(m, n, k) -> (n, m)>],
               iterator_types = ["parallel", "parallel", "reduction"]}
#matvec = {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>],
           iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxnumf>}
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}
gpu.module @kernels {
  gpu.func @main(%a_in: memref<6xf32>, %b_in: memref<6xf32>, %out_f32: memref<33xf32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c-2_f32 = arith.constant -2.0 : f32
    %c0_f32 = arith.constant 0.0 : f32
    %c1_f32 = arith.constant 1.0 : f32
    %a_flat = affine.vector_load %a_in[0] : memref<6xf32>, vector<6xf32>
    %a = vector.shape_cast %a_flat : vector<6xf32> to vector<2x3xf32>
    %b_flat = affine.vector_load %b_in[0] : memref<6xf32>, vector<6xf32>
    %b = vector.shape_cast %b_flat : vector<6xf32> to vector<3x2xf32>
    %ones = arith.constant dense<1.0> : vector<2x2xf32>
    %row = vector.extract %a[1] : vector<3xf32> from vector<2x3xf32>
    %pair = vector.extract %b[2] : vector<2xf32> from vector<3x2xf32>
    %fma = vector.fma %a, %a, %a : vector<2x3xf32>
    %fma_flat = vector.shape_cast %fma : vector<2x3xf32> to vector<6xf32>
    affine.vector_store %fma_flat, %out_f32[0] : memref<33xf32>, vector<6xf32>
    // expect out_f32[0]: 2 6 12 12 30 0.75
    %outerproduct = vector.outerproduct %pair, %row : vector<2xf32>, vector<3xf32>
    %outerproduct_flat = vector.shape_cast %outerproduct : vector<2x3xf32> to vector<6xf32>
    affine.vector_store %outerproduct_flat, %out_f32[6] : memref<33xf32>, vector<6xf32>
    // expect out_f32[6]: -16 20 2 -32 40 4
    %outerproduct_1 = vector.outerproduct %row, %pair, %b : vector<3xf32>, vector<2xf32>
    %outerproduct_1_flat = vector.shape_cast %outerproduct_1 : vector<3x2xf32> to vector<6xf32>
    affine.vector_store %outerproduct_1_flat, %out_f32[12] : memref<33xf32>, vector<6xf32>
    // expect out_f32[12]: -14 -33 20 43 6 12
    %outerproduct_2 = vector.outerproduct %row, %c-2_f32, %row {kind = #vector.kind<minimumf>} : vector<3xf32>, f32
    affine.vector_store %outerproduct_2, %out_f32[18] : memref<33xf32>, vector<3xf32>
    // expect out_f32[18]: -4 -10 -1
    %contract = vector.contract #matmul %a, %b, %ones : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
    %contract_flat = vector.shape_cast %contract : vector<2x2xf32> to vector<4xf32>
    affine.vector_store %contract_flat, %out_f32[21] : memref<33xf32>, vector<4xf32>
    // expect out_f32[21]: 15 30 -5 24
    %contract_1 = vector.contract #transposed %b, %a, %ones : vector<3x2xf32>, vector<2x3xf32> into vector<2x2xf32>
    %contract_1_flat = vector.shape_cast %contract_1 : vector<2x2xf32> to vector<4xf32>
    affine.vector_store %contract_1_flat, %out_f32[25] : memref<33xf32>, vector<4xf32>
    // expect out_f32[25]: 15 30 -5 24
    %contract_2 = vector.contract #matvec %a, %row, %pair : vector<2x3xf32>, vector<3xf32> into vector<2xf32>
    affine.vector_store %contract_2, %out_f32[29] : memref<33xf32>, vector<2xf32>
    // expect out_f32[29]: 10 25
    %contract_3 = vector.contract #dot %row, %row, %c1_f32 : vector<3xf32>, vector<3xf32> into f32
    affine.store %contract_3, %out_f32[31] : memref<33xf32>
    // expect out_f32[31]: 42.25
    // Narrow operands are widened before they are multiplied.
    %half = arith.constant dense<[300.0, 1.0, 0.5]> : vector<3xf16>
    %contract_4 = vector.contract #dot %half, %half, %c0_f32 : vector<3xf16>, vector<3xf16> into f32
    affine.store %contract_4, %out_f32[32] : memref<33xf32>
    // expect out_f32[32]: 90001.25
    gpu.return
  }
}
