// An f64 that folds to a constant needs no Float64, and is computed in all its 53 bits.
//
// buffer m f32: 0*6
// buffer d f64: 0
// expect m: 0.0025 1 0.125 3 1024 1
// expect d: 0.1
gpu.module @kernels {
  func.func private @scale(%size: f64) -> f32 {
    %one = arith.constant 1.0 : f64
    %root = math.sqrt %size : f64
    %scale = arith.divf %one, %root : f64
    %narrow = arith.truncf %scale : f64 to f32
    return %narrow : f32
  }
  gpu.func @main(%m: memref<6xf32>, %d: memref<f64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %small = arith.constant 2.5e-03 : f64
    %a = arith.truncf %small : f64 to f32
    %large = arith.constant 1.0e+15 : f64
    %one = arith.constant 1.0 : f64
    %sum = arith.addf %large, %one : f64
    %difference = arith.subf %sum, %large : f64
    %b = arith.truncf %difference : f64 to f32
    %count = arith.constant 64 : i64
    %size = arith.sitofp %count : i64 to f64
    %c = func.call @scale(%size) : (f64) -> f32
    %pair = arith.constant dense<[2.0, 3.0]> : vector<2xf64>
    %second = vector.extract %pair[1] : f64 from vector<2xf64>
    %e = arith.truncf %second : f64 to f32
    %two = arith.constant 2.0 : f64
    %ten = arith.constant 10.0 : f64
    %power = math.powf %two, %ten : f64
    %f = arith.truncf %power : f64 to f32
    %is_greater = arith.cmpf ogt, %sum, %large : f64
    %g = arith.uitofp %is_greater : i1 to f32
    %all = vector.from_elements %a, %b, %c, %e, %f, %g : vector<6xf32>
    vector.store %all, %m[%c0] : memref<6xf32>, vector<6xf32>
    %tenth = arith.constant 0.1 : f64
    memref.store %tenth, %d[] : memref<f64>
    gpu.return
  }
}
