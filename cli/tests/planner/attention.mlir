// One head of attention and a layer norm, for any number of tokens. The test fills in the weights.
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#by_rows = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
!tokens = tensor<?x64xf32>
!scores = tensor<?x?xf32>
!totals = tensor<?xf32>

func.func @main(%x: !tokens) -> !tokens {
  %weights = arith.constant WEIGHTS : tensor<64x64xf32>
  %first = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %width = arith.constant 64.0 : f32
  %count = tensor.dim %x, %first : !tokens
  %no_tokens = tensor.splat %zero[%count] : !tokens
  %no_scores = tensor.splat %zero[%count, %count] : !scores
  %no_totals = tensor.splat %zero[%count] : !totals

  %queries = linalg.matmul indexing_maps = #by_rows ins(%x, %weights : !tokens, tensor<64x64xf32>) outs(%no_tokens : !tokens) -> !tokens
  %scores = linalg.matmul indexing_maps = #by_rows ins(%queries, %x : !tokens, !tokens) outs(%no_scores : !scores) -> !scores
  %shares = linalg.softmax dimension(1) ins(%scores : !scores) outs(%no_scores : !scores) -> !scores
  %mixed = linalg.matmul ins(%shares, %x : !scores, !tokens) outs(%no_tokens : !tokens) -> !tokens

  %sums = linalg.reduce { arith.addf } ins(%mixed : !tokens) outs(%no_totals : !totals) dimensions = [1]
  %centred = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%mixed, %sums : !tokens, !totals) outs(%no_tokens : !tokens) {
  ^body(%value: f32, %sum: f32, %unused: f32):
    %mean = arith.divf %sum, %width : f32
    %distance = arith.subf %value, %mean : f32
    linalg.yield %distance : f32
  } -> !tokens
  %squares = arith.mulf %centred, %centred : !tokens
  %spreads = linalg.reduce { arith.addf } ins(%squares : !tokens) outs(%no_totals : !totals) dimensions = [1]
  %y = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%centred, %spreads : !tokens, !totals) outs(%no_tokens : !tokens) {
  ^body(%value: f32, %spread: f32, %unused: f32):
    %length = math.sqrt %spread : f32
    %scaled = arith.divf %value, %length : f32
    linalg.yield %scaled : f32
  } -> !tokens
  return %y : !tokens
}
