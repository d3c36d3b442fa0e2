// An operation of each record, with its optional parts.
#id = affine_map<(d0)[s0] -> (s0 * 4 + 2 + d0 - 1)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0, d0 <= 9)>
#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}
!tile = memref<4x8xf32, affine_map<(i, j)[s] -> (i * 16 + j + s)>>
!a = !gpu.mma_matrix<16x8xf16, "AOp">
!b = !gpu.mma_matrix<8x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf16, "COp">

memref.global "private" constant @table : memref<2x2xi16> = dense<[[1, -2], [0x7fff, 4]]> {alignment = 16}
memref.global "private" constant @blob : memref<2xi32> = dense_resource<blob>
memref.global "private" @spare : memref<4xf32, 3> = uninitialized
memref.global @external : memref<f32>

func.func private @declared(i32, f32) -> (i32, f32)

func.func @scalars(%i: i32, %f: f32, %b: i1, %v: vector<2xf32>, %m: vector<2xi1>, %n: index, %e: f8E8M0FNU, %h: f16) {
  %0 = ub.poison : vector<2xf32>
  %1 = arith.constant -128 : i8
  %2 = arith.constant 0x7FC00000 : f32
  %3 = arith.constant true
  %4 = arith.constant dense<[1.5, -2.0e-3]> : vector<2xbf16>
  %5 = arith.constant dense<"0x01000200"> : vector<2xi16>
  %6 = arith.constant dense<[true, false, true]> : vector<3xi1>
  %7 = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %8 = arith.constant dense<[[7, 7], [7, 7]]> : vector<2x2xi4>
  %9 = tensor.extract %7[%n] : tensor<2xcomplex<f32>>
  %10 = arith.addi %i, %i overflow<nsw, nuw> : i32
  %11 = arith.divsi %i, %i exact : i32
  %12 = arith.mulf %f, %f fastmath<nnan,contract> {note = [1, {x = "}"}]} : f32
  %13:2 = arith.addui_extended %i, %i : i32, i1
  %low, %high = arith.mulsi_extended %13#0, %i : i32
  %14 = arith.cmpf true, %v, %v fastmath<fast> : vector<2xf32>
  %15 = arith.select %m, %v, %v : vector<2xi1>, vector<2xf32>
  %16 = arith.select %b, %v, %v : vector<2xf32>
  %17 = arith.truncf %f toward_zero : f32 to f16
  %18 = arith.trunci %i overflow<nsw> : i32 to i8
  %19 = arith.scaling_extf %h, %e : f16, f8E8M0FNU to f32
  %20 = arith.scaling_truncf %f, %e upward : f32, f8E8M0FNU to f16
  %21 = math.fpowi %f, %i : f32, i32
  %22 = math.clampf %f to [%f, %f] : f32
  %23:2 = math.sincos %f : f32
  %24 = math.isnan %v : vector<2xf32>
  %25 = index.constant -3
  %26 = index.bool.constant false
  %27 = index.sizeof
  %28 = index.cmp sle(%n, %25)
  %29 = index.add %n, %n
  %30 = index.casts %n : index to i32
  %31 = complex.constant [1.0 : f32, -0.5 : f32] : complex<f32>
  %32 = complex.create %f, %f : complex<f32>
  %33 = complex.bitcast %32 : complex<f32> to i64
  %34 = complex.powi %31, %i : complex<f32>, i32
  %35 = complex.abs %31 : complex<f32>
  %36 = complex.eq %31, %32 : complex<f32>
  %andi = arith.andi %i, %i : i32
  %negf = arith.negf %f : f32
  %cmpi = arith.cmpi ult, %i, %i : i32
  %extsi = arith.extsi %1 : i8 to i32
  %extf = arith.extf %h fastmath<nsz> : f16 to f32
  %sitofp = arith.sitofp %i : i32 to f32
  %fptoui = arith.fptoui %f : f32 to i8
  %bitcast = arith.bitcast %f : f32 to i32
  %ctpop = math.ctpop %i : i32
  %ipowi = math.ipowi %i, %i : i32
  %sqrt = math.sqrt %f : f32
  %powf = math.powf %f, %f : f32
  %fma = math.fma %f, %f, %f : f32
  %lanes = vector.fma %v, %v, %v : vector<2xf32>
  %conj = complex.conj %31 : complex<f32>
  %mul = complex.mul %31, %31 fastmath<nnan> : complex<f32>
  %37:2 = call @declared(%i, %f) : (i32, f32) -> (i32, f32)
  return
}

func.func @branches(%b: i1, %i: i8, %n: index) -> i8 {
  cf.br ^define
^use:
  cf.switch %later : i8, [default: ^exit(%i : i8), -1: ^never, 3: ^exit(%later : i8)]
^define:
  %later = arith.addi %i, %i : i8
  cf.cond_br %b weights([1, 3]), ^use, ^exit(%later : i8)
^never:
  ub.unreachable
^exit(%result: i8):
  return %result : i8
}

func.func @regions(%b: i1, %i: i32, %n: index, %m: memref<8xf32>) {
  scf.if %b {
  } else {
  }
  %0 = scf.for unsigned %k = %i to %i step %i iter_args(%x = %n) -> (index) : i32 {
    scf.yield %x : index
  } {unroll}
  %1:2 = scf.while (%x = %i) : (i32) -> (i32, i1) {
    scf.condition(%b) %x, %b : i32, i1
  } do {
  ^body(%y: i32, %z: i1):
    scf.yield %y : i32
  } attributes {hot}
  %2 = scf.index_switch %n -> i32
  case 5 {
    %x = arith.addi %i, %i : i32
    scf.yield %x : i32
  }
  case -2 {
    scf.yield %i : i32
  }
  default {
    %x = arith.muli %i, %i : i32
    scf.yield %x : i32
  }
  %3 = scf.execute_region -> i32 no_inline {
    cf.br ^next
  ^next:
    scf.yield %i : i32
  }
  %4 = memref.alloca_scope -> (i32) {
    memref.alloca_scope.return %i : i32
  }
  %5 = memref.generic_atomic_rmw %m[%n] : memref<8xf32> {
  ^entry(%old: f32):
    memref.atomic_yield %old : f32
  }
  affine.for %k = max affine_map<()[s] -> (0, s)>()[%n] to %n step 2 {
    affine.if #set(%k)[%n] {
      %x = affine.load %m[symbol(%n) + %k * 2 - (%k floordiv 3)] : memref<8xf32>
      affine.store %x, %m[-%k ceildiv 2] : memref<8xf32>
    } else {
      %x = affine.vector_load %m[%k] : memref<8xf32>, vector<2xf32>
      affine.vector_store %x, %m[1] : memref<8xf32>, vector<2xf32>
      affine.prefetch %m[%k], read, locality<3>, data : memref<8xf32>
    }
  }
  %6 = affine.apply #id(%n)[%n]
  %7 = affine.min affine_map<(d0) -> (d0, 4)>(%n)
  %8 = affine.max affine_map<(d0) -> (3 * (2 * d0), (d0 + 1) + (d0 floordiv 2))>(%n)
  %9 = affine.linearize_index disjoint [%n, %n] by (%n, 4) : index
  %10:3 = affine.delinearize_index %n into (2, %n) : index, index, index
  return
}

func.func @memory(%m: memref<4x?xf32>, %bytes: memref<64xi8>, %t: !tile, %n: index, %f: f32) {
  %0 = memref.alloc(%n) {alignment = 8} : memref<?xf32, #gpu.address_space<workgroup>>
  %loaded = memref.load %m[%n, %n] {nontemporal = true} : memref<4x?xf32>
  memref.store %loaded, %t[%n, %n] : !tile
  %1 = memref.alloca() : memref<2x3x4xf32>
  memref.dealloc %0 : memref<?xf32, #gpu.address_space<workgroup>>
  %2 = memref.get_global @table : memref<2x2xi16>
  %3 = memref.atomic_rmw maximumf %f, %m[%n, %n] : (f32, memref<4x?xf32>) -> f32
  %4 = memref.atomic_rmw assign %f, %t[%n, %n] : (f32, !tile) -> f32
  memref.copy %m, %t : memref<4x?xf32> to !tile
  memref.prefetch %m[%n, %n], write, locality<0>, data : memref<4x?xf32>
  %5 = memref.dim %m, %n : memref<4x?xf32>
  %6 = memref.rank %m : memref<4x?xf32>
  %7 = memref.subview %m[1, %n] [1, %n] [1, 2] : memref<4x?xf32> to memref<?xf32, strided<[2], offset: ?>>
  %8 = memref.cast %m : memref<4x?xf32> to memref<?x8xf32>
  %9 = memref.reinterpret_cast %m to offset: [%n], sizes: [2], strides: [3] : memref<4x?xf32> to memref<2xf32, strided<[3], offset: ?>>
  %10 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?x2xf32>
  %11 = memref.collapse_shape %1 [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %12 = memref.expand_shape %m [[0], [1, 2]] output_shape [4, %n, 2] : memref<4x?xf32> into memref<4x?x2xf32>
  %13 = memref.transpose %m (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32, strided<[1, ?]>>
  %14:6 = memref.extract_strided_metadata %m : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
  %15 = memref.assume_alignment %m, 16 : memref<4x?xf32>
  %16 = memref.memory_space_cast %m : memref<4x?xf32> to memref<4x?xf32, #spirv.storage_class<Generic>>
  %17:2 = memref.distinct_objects %m, %bytes : memref<4x?xf32>, memref<64xi8>
  %18 = vector.type_cast %1 : memref<2x3x4xf32> to memref<vector<2x3x4xf32>>
  return
}

func.func @vectors(%v: vector<4xf32>, %w: vector<2x4xf32>, %f: f32, %n: index, %m: memref<8x8xf32>, %at: vector<4xi32>) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
  %1 = vector.extract %w[%n, -1] : f32 from vector<2x4xf32>
  %2 = vector.insert %v, %w[1] : vector<4xf32> into vector<2x4xf32>
  %3 = vector.extract_strided_slice %w {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  %4 = vector.insert_strided_slice %v, %w {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  %5 = vector.from_elements %f, %f : vector<2xf32>
  %6:2 = vector.to_elements %5 : vector<2xf32>
  %7 = vector.shuffle %w, %3 [2, -1, 0] : vector<2x4xf32>, vector<1x4xf32>
  %8 = vector.interleave %5, %5 : vector<2xf32> -> vector<4xf32>
  %9:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  %10 = vector.transpose %w, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %11 = vector.shape_cast %w : vector<2x4xf32> to vector<8xf32>
  %12 = vector.bitcast %v : vector<4xf32> to vector<8xi16>
  %13 = vector.step : vector<4xindex>
  %k = vector.constant_mask [3] : vector<4xi1>
  %14 = vector.create_mask %n, %n : vector<2x4xi1>
  %15 = vector.reduction <maxnumf>, %v, %f fastmath<nnan> : vector<4xf32> into f32
  %16 = vector.multi_reduction <mul>, %w, %v [0] : vector<2x4xf32> to vector<4xf32>
  %17:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0 : i64} : vector<2x4xf32>, vector<4xf32>
  %18 = vector.outerproduct %5, %v, %w {kind = #vector.kind<minimumf>} : vector<2xf32>, vector<4xf32>
  %19 = vector.outerproduct %v, %f : vector<4xf32>, f32
  %20 = vector.mask %k { vector.contract #dot %v, %v, %f : vector<4xf32>, vector<4xf32> into f32 } : vector<4xi1> -> f32
  %21 = vector.load %m[%n, %n] {alignment = 16} : memref<8x8xf32>, vector<4xf32>
  vector.store %w, %m[%n, %n] : memref<8x8xf32>, vector<2x4xf32>
  %22 = vector.maskedload %m[%n, %n], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%n, %n], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
  %23 = vector.gather %m[%n, %n] [%at], %k, %v : memref<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%n, %n] [%at], %k, %v : memref<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %24 = vector.expandload %m[%n, %n], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%n, %n], %k, %v : memref<8x8xf32>, vector<4xi1>, vector<4xf32>
  %25 = vector.transfer_read %m[%n, %n], %f, %k {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, i)>} : memref<8x8xf32>, vector<2x4xf32>
  %26 = vector.mask %k, %v { vector.transfer_read %m[%n, %n], %f : memref<8x8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.transfer_write %w, %m[%n, %n], %14 : vector<2x4xf32>, memref<8x8xf32>
  vector.mask %k { vector.transfer_write %v, %m[%n, %n] : vector<4xf32>, memref<8x8xf32> } : vector<4xi1>
  return
}

module attributes {gpu.container_module} {
  gpu.module @small {
    gpu.func @fill(%m: memref<?xf32>) kernel {
      gpu.return
    }
  }

  func.func @host(%n: index, %i: i32, %f: f32, %m: memref<?xf32>, %any: memref<*xf32>) {
    %one = arith.constant 1 : index
    gpu.set_default_device %i
    gpu.host_register %any : memref<*xf32>
    %t0 = gpu.wait async
    %d, %t1 = gpu.alloc async [%t0] host_shared (%n) : memref<?xf32>
    %t2 = gpu.memcpy async [%t1] %d, %m : memref<?xf32>, memref<?xf32>
    %t3 = gpu.memset async [%t1, %t2] %d, %f : memref<?xf32>, f32
    %t4 = gpu.launch_func async [%t3] @small::@fill clusters in (%one, %one, %one) blocks in (%n, %one, %one)
        threads in (%one, %one, %one) dynamic_shared_memory_size %i args(%d : memref<?xf32>)
    gpu.wait [%t4]
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one)
        threads(%tx, %ty, %tz) in (%sx = %one, %sy = %one, %sz = %one) workgroup(%w : memref<1xf32, 3>) {
      memref.store %f, %w[%tx] : memref<1xf32, 3>
      gpu.terminator
    }
    gpu.dealloc %d : memref<?xf32>
    return
  }
}

gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Linkage], [SPV_KHR_8bit_storage]>, api=Vulkan, ARM:IntegratedGPU:7, #spirv.resource_limits<max_compute_workgroup_size = [64, 32, 16], subgroup_size = 16>>] {
  gpu.func @main(%m: memref<32x32xf16> {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 2)>}, %i: i32, %h: f16)
      workgroup(%shared : memref<4xf32, #gpu.address_space<workgroup>>) private(%own : memref<1xf32, #gpu.address_space<private>>)
      kernel attributes {known_block_size = array<i32: 16, 2, 1>} {
    %n = gpu.thread_id y upper_bound 2
    %0 = gpu.lane_id
    %1 = gpu.subgroup_id upper_bound 2 : index
    %2 = gpu.num_subgroups : index
    %3 = gpu.subgroup_size : index
    gpu.barrier
    %4, %valid = gpu.shuffle idx %h, %i, %i : f16
    %5:2 = gpu.rotate %h, 1, 16 : f16
    %6 = gpu.subgroup_broadcast %h, specific_lane %i : f16
    %7 = gpu.subgroup_broadcast %h, first_active_lane : f16
    %8 = gpu.subgroup_reduce minsi %i uniform cluster(size = 4, stride = 2) : (i32) -> i32
    %9 = gpu.all_reduce xor %i uniform {} : (i32) -> i32
    %10 = gpu.all_reduce %i {
    ^entry(%x: i32, %y: i32):
      gpu.yield %x : i32
    } : (i32) -> i32
    %dynamic = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.printf "plain\n"
    gpu.printf "%d \"%f\"\0A", %i, %h : i32, f16
    %a = gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 32 : index, transpose} : memref<32x32xf16> -> !a
    %b = gpu.subgroup_mma_load_matrix %m[%n, %n] {leadDimension = 32 : index} : memref<32x32xf16> -> !b
    %c = gpu.subgroup_mma_constant_matrix %h : !c
    %11 = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    %12 = gpu.subgroup_mma_elementwise negatef %11 : (!c) -> !c
    %13 = gpu.subgroup_mma_extract_thread_local %12[%n] : !c -> f16
    %14 = gpu.subgroup_mma_insert_thread_local %13, %12[%n] : f16, !c -> !c
    gpu.subgroup_mma_store_matrix %14, %m[%n, %n] {leadDimension = 32 : index} : !c, memref<32x32xf16>
    gpu.return
  }
}

func.func @parallel(%n: index, %b: i1, %f: f32, %t: tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.assert %b, "it \"holds\""
  %0 = builtin.unrealized_conversion_cast %n, %b : index, i1 to i32
  %1 = bufferization.to_buffer %t read_only : tensor<8xf32> to memref<8xf32>
  scf.forall (%i, %j) in (4, %n) {
  } {mapping = [#gpu.block<y>, #gpu.block<x>]}
  %2 = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> (tensor<8xf32>) {
    scf.forall.in_parallel {
    }
  } {mapping = [#gpu.warp<linear_dim_0>]}
  %3:2 = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %n) step (%c1, %c1) init (%f, %n) -> (f32, index) {
    scf.reduce(%f, %i : f32, index) {
    ^bb0(%x: f32, %y: f32):
      scf.reduce.return %x : f32
    }, {
    ^bb0(%x: index, %y: index):
      scf.reduce.return %y : index
    }
  } {mapping = [#gpu.loop_dim_map<processor = thread_x, map = (d0) -> (d0), bound = (d0) -> (d0)>,
                #gpu.loop_dim_map<processor = sequential, map = (d0) -> (d0), bound = (d0) -> (d0)>]}
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
  }
  %4 = affine.parallel (%i, %j) = (0, max(%n, 2)) to (min(symbol(%n), 8), 4) step (2, 1) reduce ("addf") -> f32 {
    affine.yield %f : f32
  }
  affine.parallel (%i) = (0) to (8) {
  }
  return
}

func.func @tensors(%t: tensor<4x6xf32>, %d: tensor<?x6xf32>, %f: f32, %n: index, %i: tensor<3x1xindex>, %s: tensor<1xi32>) {
  %0 = tensor.empty(%n) : tensor<?x4xf32>
  %1 = tensor.splat %f[%n] : tensor<?xf32>
  %2 = tensor.from_elements %f, %f : tensor<2x1xf32>
  %3 = tensor.generate %n {
  ^bb0(%x: index, %y: index):
    tensor.yield %y : index
  } : tensor<?x2xindex>
  %4 = tensor.pad %t nofold low[1, %n] high[2, 0] {
  ^bb0(%x: index, %y: index):
    tensor.yield %f : f32
  } : tensor<4x6xf32> to tensor<7x?xf32>
  %5 = tensor.insert %f into %t[%n, %n] : tensor<4x6xf32>
  %6 = tensor.concat dim(0) %t, %d : (tensor<4x6xf32>, tensor<?x6xf32>) -> tensor<?x6xf32>
  %7 = tensor.gather %t[%i] gather_dims([0]) unique : (tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<3x6xf32>
  %8 = tensor.scatter %7 into %t[%i] scatter_dims([0]) unique : (tensor<3x6xf32>, tensor<4x6xf32>, tensor<3x1xindex>) -> tensor<4x6xf32>
  %9 = tensor.dim %d, %n : tensor<?x6xf32>
  %10 = tensor.rank %d : tensor<?x6xf32>
  %11 = tensor.extract_slice %t[%n, 1] [1, 3] [1, 2] : tensor<4x6xf32> to tensor<3xf32>
  %12 = tensor.insert_slice %11 into %t[0, %n] [3, 1] [1, 1] : tensor<3xf32> into tensor<4x6xf32>
  %13 = tensor.collapse_shape %d [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  %14 = tensor.expand_shape %13 [[0, 1]] output_shape [2, %n] : tensor<?xf32> into tensor<2x?xf32>
  %15 = tensor.reshape %t(%s) : (tensor<4x6xf32>, tensor<1xi32>) -> tensor<24xf32>
  %16 = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
  %17 = tensor.bitcast %t : tensor<4x6xf32> to tensor<4x6xi32>
  %18 = math.exp %d : tensor<?x6xf32>
  %19 = arith.cmpf olt, %d, %18 : tensor<?x6xf32>
  %20 = arith.select %19, %d, %18 : tensor<?x6xi1>, tensor<?x6xf32>
  %21 = scf.forall (%x) in (4) shared_outs(%o = %t) -> (tensor<4x6xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %11 into %o[%x, 0] [1, 3] [1, 1] : tensor<3xf32> into tensor<4x6xf32>
    }
  }
  return
}

func.func @buffers(%m: memref<8xf32>, %s: memref<2xi32>, %n: index, %b: i1) {
  %0 = bufferization.to_tensor %m restrict writable : memref<8xf32> to tensor<8xf32>
  %1 = bufferization.alloc_tensor() copy(%0) size_hint = %n : tensor<8xf32>
  %2 = bufferization.materialize_in_destination %0 in %1 : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
  bufferization.materialize_in_destination %2 in restrict writable %m : (tensor<8xf32>, memref<8xf32>) -> ()
  bufferization.dealloc_tensor %1 : tensor<8xf32>
  %3 = bufferization.clone %m : memref<8xf32> to memref<8xf32>
  %4 = memref.reshape %m(%s) : (memref<8xf32>, memref<2xi32>) -> memref<?x?xf32>
  %5 = memref.realloc %3(%n) {alignment = 16} : memref<8xf32> to memref<?xf32>
  %6 = bufferization.dealloc (%5 : memref<?xf32>) if (%b) retain (%m : memref<8xf32>)
  return
}

func.func @linalg(%t: tensor<4x4xf32>, %v: tensor<4xf32>, %f: f32, %m: memref<4x4xf32>, %w: tensor<1x4x1xf32>,
                  %k: tensor<1xf32>, %p: tensor<2x4x3xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (3 - j, i)>, affine_map<(i, j) -> (j)>,
                                        affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>],
                       iterator_types = ["parallel", "reduction"], doc = "any"}
      ins(%t, %v, %f : tensor<4x4xf32>, tensor<4xf32>, f32) outs(%v : tensor<4xf32>) attrs = {other} {
  ^bb0(%a: f32, %b: f32, %c: f32, %o: f32):
    %j = linalg.index 1 : index
    linalg.yield %a : f32
  } -> tensor<4xf32>
  linalg.fill ins(%f : f32) outs(%m : memref<4x4xf32>)
  %1 = linalg.copy ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.matmul ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  %4 = linalg.pooling_nwc_max ins(%w, %k : tensor<1x4x1xf32>, tensor<1xf32>) outs(%w : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  %5 = linalg.map { math.absf } ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>)
  %6 = linalg.reduce { arith.addf } ins(%t : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  %7 = linalg.transpose ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) permutation = [1, 0]
  %8 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x4xf32>) dimensions = [1]
  %9 = linalg.softmax dimension(1) ins(%t : tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %10 = linalg.pack %t padding_value(%f : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %p
      : tensor<4x4xf32> -> tensor<2x4x3xf32>
  %11 = linalg.unpack %10 outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [3] into %t
      : tensor<2x4x3xf32> -> tensor<4x4xf32>
  return
}

{-#
  dialect_resources: {
    builtin: {
      blob: "0x040000000100000002000000"
    }
  }
#-}
