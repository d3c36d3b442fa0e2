// Dot products of bytes, which a target may have an instruction for.
//
// classes: + latest
// buffer a_in i8: -128 127 -1 90
// buffer b_in i8: -128 -77 -1 3
// buffer out_i32 i32: 7*5
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}
gpu.module @kernels {
  gpu.func @main(%a_in: memref<4xi8>, %b_in: memref<4xi8>, %out_i32: memref<5xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c5_i32 = arith.constant 5 : i32
    %c2147483647_i32 = arith.constant 2147483647 : i32
    %a = affine.vector_load %a_in[0] : memref<4xi8>, vector<4xi8>
    %b = affine.vector_load %b_in[0] : memref<4xi8>, vector<4xi8>
    %sa = arith.extsi %a : vector<4xi8> to vector<4xi32>
    %sb = arith.extsi %b : vector<4xi8> to vector<4xi32>
    %ua = arith.extui %a : vector<4xi8> to vector<4xi32>
    %ub = arith.extui %b : vector<4xi8> to vector<4xi32>
    %signed = arith.muli %sa, %sb : vector<4xi32>
    %add = vector.reduction <add>, %signed : vector<4xi32> into i32
    affine.store %add, %out_i32[0] : memref<5xi32>
    // expect out_i32[0]: 6876
    %unsigned = arith.muli %ua, %ub : vector<4xi32>
    // The accumulator wraps, where the accumulating instructions would saturate.
    %add_1 = vector.reduction <add>, %unsigned, %c2147483647_i32 : vector<4xi32> into i32
    affine.store %add_1, %out_i32[1] : memref<5xi32>
    // expect out_i32[1]: -2147379237
    %mixed = arith.muli %ua, %sb : vector<4xi32>
    %add_2 = vector.reduction <add>, %mixed : vector<4xi32> into i32
    affine.store %add_2, %out_i32[2] : memref<5xi32>
    // expect out_i32[2]: -26148
    %contract = vector.contract #dot %sa, %ub, %c5_i32 : vector<4xi32>, vector<4xi32> into i32
    affine.store %contract, %out_i32[3] : memref<5xi32>
    // expect out_i32[3]: 6369
    %contract_1 = vector.contract #dot %a, %b, %c5_i32 : vector<4xi8>, vector<4xi8> into i32
    affine.store %contract_1, %out_i32[4] : memref<5xi32>
    // expect out_i32[4]: 6881
    gpu.return
  }
}
