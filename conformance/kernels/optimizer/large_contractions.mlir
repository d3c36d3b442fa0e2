// Each contraction becomes a loop. The first loads its slices again, with their padding and their extension. The second
// has an operand that is computed, and one whose memory has changed since it was loaded.
//
// classes: bare latest
// buffer a i8: -128..128
// buffer b i32: 0..224
// buffer out i32: 0*128
// expect b: 3
// expect out: -53072 -168272 -283472 -398672 -513872 -629072 -744272 -10800
// expect +: -37200 -119632 -202064 -284496 -366928 -449360 -531792 -7728
// expect +: -21328 -70992 -120656 -170320 -219984 -269648 -319312 -4656
// expect +: -5456 -22352 -39248 -56144 -73040 -89936 -106832 -1584
// expect +: 10416 26288 42160 58032 73904 89776 105648 1488
// expect +: 26288 74928 123568 172208 220848 269488 318128 4560
// expect +: 42160 123568 204976 286384 367792 449200 530608 7632
// expect +: 58032 172208 286384 400560 514736 628912 743088 10704
// expect +: 5652912 18585008 31517104 44449200 57381296 70313392 83245488 1212384
// expect +: 2780080 9420720 16061360 22702000 29342640 35983280 42623920 622560
// expect +: 923056 3369392 5815728 8262064 10708400 13154736 15601072 229344
// expect +: 81840 431024 780208 1129392 1478576 1827760 2176944 32736
// expect +: 256432 605616 954800 1303984 1653168 2002352 2351536 32736
// expect +: 1446832 3893168 6339504 8785840 11232176 13678512 16124848 229344
// expect +: 3653040 10293680 16934320 23574960 30215600 36856240 43496880 622560
// expect +: 6875056 19807152 32739248 45671344 58603440 71535536 84467632 1212384
#product = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
gpu.module @kernels {
  gpu.func @main(%a: memref<8x32xi8>, %b: memref<7x32xi32>, %out: memref<16x8xi32>)
      kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %pad = arith.constant 3 : i32
    %zero = arith.constant dense<0> : vector<8x8xi32>
    %bytes = vector.load %a[%c0, %c0] : memref<8x32xi8>, vector<8x32xi8>
    %left = arith.extsi %bytes : vector<8x32xi8> to vector<8x32xi32>
    %right = vector.transfer_read %b[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>}
        : memref<7x32xi32>, vector<32x8xi32>
    %first = vector.contract #product %left, %right, %zero : vector<8x32xi32>, vector<32x8xi32> into vector<8x8xi32>
    memref.store %pad, %b[%c0, %c0] : memref<7x32xi32>
    %squares = arith.muli %left, %left : vector<8x32xi32>
    %second = vector.contract #product %squares, %right, %first
        : vector<8x32xi32>, vector<32x8xi32> into vector<8x8xi32>
    vector.store %first, %out[%c0, %c0] : memref<16x8xi32>, vector<8x8xi32>
    vector.store %second, %out[%c8, %c0] : memref<16x8xi32>, vector<8x8xi32>
    gpu.return
  }
}
