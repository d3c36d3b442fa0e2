// A memref's last dimension is x. The images are no cubes, so that any other order misses texels.
//
// push: index 2 4, index 2 3 4
// sampled line f32 R32_SFLOAT 4: 0 1000 2000 3000
// sampled plane f32 R32_SFLOAT 4x2: 100 200 300 400 500 600 700 800
// sampled volume f32 R32_SFLOAT 4x3x2: 0..24
// image sum f32 R32_SFLOAT 4x3x2: 0*24
// image sizes i32 R32_SINT 3: 0*3
// expect sum: 100 1201 2302 3403 104 1205 2306 3407 108 1209 2310 3411
// expect +: 512 1613 2714 3815 516 1617 2718 3819 520 1621 2722 3823
// expect sizes: 2 3 4
#image = #spirv.storage_class<Image>
gpu.module @kernels {
  gpu.func @main(%line: memref<4xf32, #image>, %plane: memref<?x?xf32, #image>, %volume: memref<?x?x?xf32, #image>,
                 %sum: memref<2x3x4xf32, #image>, %sizes: memref<3xindex, #image>)
      kernel attributes {known_block_size = array<i32: 4, 3, 2>} {
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %z = gpu.thread_id z
    %a = memref.load %line[%x] : memref<4xf32, #image>
    %b = affine.load %plane[symbol(%z), symbol(%x)] : memref<?x?xf32, #image>
    %c = memref.load %volume[%z, %y, %x] : memref<?x?x?xf32, #image>
    %ab = arith.addf %a, %b : f32
    %abc = arith.addf %ab, %c : f32
    memref.store %abc, %sum[%z, %y, %x] : memref<2x3x4xf32, #image>
    %c0 = arith.constant 0 : index
    %xz = arith.ori %x, %z : index
    %is_first = arith.cmpi eq, %xz, %c0 : index
    scf.if %is_first {
      %size = memref.dim %volume, %y : memref<?x?x?xf32, #image>
      memref.store %size, %sizes[%y] : memref<3xindex, #image>
    }
    gpu.return
  }
}
