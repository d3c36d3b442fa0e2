// Expected values are those of Python's `math`.
//
// classes: full modern
// tolerance: 1e-12 0
// case: numbers
// buffer x f64: 0.5 1.0 1.0000001 0.999 2.5 1e-05 37.25 700.0 3e-310
// buffer y f64: -3.5 1e+300 10000000.0 -2000.0 0.25 2.5 -11.0 100.5 0.5
// buffer out f64: 0*27
// expect out: 1.6487212707001282 2.718281828459045 2.718282100287242 2.715564905318567 12.182493960703473 1.00001000005 1.504767666846084e+16 1.0142320547350045e+304 1.0
// expect +: -0.6931471805599453 0.0 9.999999505838704e-08 -0.0010005003335835344 0.9162907318741551 -11.512925464970229 3.6176519448255684 6.551080335043404 -712.7027665394861
// expect +: 11.313708498984761 1.0 2.7182816941320818 7.396453785458193 1.2574334296829355 3.16227766016838e-13 5.219284277018327e-18 8.557620465947324e+285 1.7320508075688746e-155
// case: special
// buffer x f64: 0 -inf inf nan -2 -2 710 -700 -1
// buffer y f64: -1 3 -1 0 3 0.5 inf 2 inf
// buffer out f64: 0*27
// expect out: 1 0 inf nan 0.1353352832366127 0.1353352832366127 inf 9.85967654375977e-305 0.36787944117144233
// expect +: -inf nan inf nan nan nan 6.565264970035361 nan nan
// expect +: inf -inf 0 1 -8 nan inf 490000 1
gpu.module @kernels {
  gpu.func @main(%xs: memref<9xf64>, %ys: memref<9xf64>, %out: memref<3x9xf64>) kernel
      attributes {known_block_size = array<i32: 3, 1, 1>} {
    %t = gpu.thread_id x
    %first = affine.apply affine_map<(t) -> (t * 3)>(%t)
    %x = vector.load %xs[%first] : memref<9xf64>, vector<3xf64>
    %y = vector.load %ys[%first] : memref<9xf64>, vector<3xf64>
    %exp = math.exp %x : vector<3xf64>
    %log = math.log %x : vector<3xf64>
    %power = math.powf %x, %y : vector<3xf64>
    affine.vector_store %exp, %out[0, symbol(%first)] : memref<3x9xf64>, vector<3xf64>
    affine.vector_store %log, %out[1, symbol(%first)] : memref<3x9xf64>, vector<3xf64>
    affine.vector_store %power, %out[2, symbol(%first)] : memref<3x9xf64>, vector<3xf64>
    gpu.return
  }
}
