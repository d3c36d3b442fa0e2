// A splat takes no table, whatever its size, and a constant may be read through its buffer.
//
// buffer words i32: 0*10
// buffer parts f32: 0*4
// expect words: 7 7 -3 -3 5 5 20 30 1 1
// expect parts: 1.5 -2 1.5 -2
gpu.module @kernels {
  memref.global "private" constant @ones : memref<1000000xi1> = dense<true>
  gpu.func @main(%words: memref<5x2xi32>, %parts: memref<2xcomplex<f32>>) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %far = affine.apply affine_map<(t) -> (t * 99991 + 2)>(%t)

    %huge = arith.constant dense<7> : tensor<1000000x1000000xi32>
    %a = tensor.extract %huge[%far, %far] : tensor<1000000x1000000xi32>
    memref.store %a, %words[%c0, %t] : memref<5x2xi32>

    %bytes = arith.constant dense<-3> : tensor<1000000xi8>
    %buffer = bufferization.to_buffer %bytes read_only : tensor<1000000xi8> to memref<1000000xi8>
    %six = vector.load %buffer[%far] : memref<1000000xi8>, vector<6xi8>
    %byte = vector.extract %six[5] : i8 from vector<6xi8>
    %b = arith.extsi %byte : i8 to i32
    memref.store %b, %words[%c1, %t] : memref<5x2xi32>

    %longs = arith.constant dense<0x500000009> : tensor<1000000xi64>
    %long = tensor.extract %longs[%far] : tensor<1000000xi64>
    %shift = arith.constant 32 : i64
    %high = arith.shrui %long, %shift : i64
    %c = arith.trunci %high : i64 to i32
    memref.store %c, %words[%c2, %t] : memref<5x2xi32>

    %table = arith.constant dense<[[10, 20], [30, 40]]> : tensor<2x2xi32>
    %any = bufferization.to_buffer %table : tensor<2x2xi32> to memref<2x2xi32, strided<[?, ?], offset: ?>>
    %other = arith.xori %t, %c1 : index
    %entry = memref.load %any[%t, %other] : memref<2x2xi32, strided<[?, ?], offset: ?>>
    %d = builtin.unrealized_conversion_cast %entry : i32 to i32
    memref.store %d, %words[%c3, %t] : memref<5x2xi32>

    %ones = memref.get_global @ones : memref<1000000xi1>
    %one = memref.load %ones[%far] : memref<1000000xi1>
    %e = arith.extui %one : i1 to i32
    memref.store %e, %words[%c4, %t] : memref<5x2xi32>

    %numbers = arith.constant dense<(1.5, -2.0)> : tensor<1000000xcomplex<f32>>
    %number = tensor.extract %numbers[%far] : tensor<1000000xcomplex<f32>>
    memref.store %number, %parts[%t] : memref<2xcomplex<f32>>
    gpu.return
  }
}
