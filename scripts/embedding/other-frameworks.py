# Follows the PyTorch sample of docs/programs.md. It writes that sample's result, and its network in the other formats.
from pathlib import Path

numpy.save("expected.npy", model(x).detach().numpy())
torch.onnx.export(model, (x,), "model.onnx", dynamo=False, opset_version=17)


def function(body: str) -> str:
    return f"func.func @main(%x0: tensor<2x8xf32>) -> tensor<2x4xf32> {{\n{body}return %y1 : tensor<2x4xf32>\n}}\n"


stablehlo = tosa = ""
for n, layer in enumerate((model[0], model[2])):
    weights, bias, (columns, rows) = layer.weight.T.tolist(), [layer.bias.tolist()] * 2, layer.weight.shape
    a, b, c = (f"tensor<{shape}xf32>" for shape in (f"2x{rows}", f"{rows}x{columns}", f"2x{columns}"))
    a3, b3, c3 = (ty.replace("<", "<1x") for ty in (a, b, c))
    stablehlo += f"""
        %w{n} = stablehlo.constant dense<{weights}> : {b}
        %b{n} = stablehlo.constant dense<{bias}> : {c}
        %p{n} = stablehlo.dot %x{n}, %w{n} : ({a}, {b}) -> {c}
        %y{n} = stablehlo.add %p{n}, %b{n} : {c}
        %x{n + 1} = stablehlo.tanh %y{n} : {c}
    """
    tosa += f"""
        %w{n} = "tosa.const"() {{values = dense<[{weights}]> : {b3}}} : () -> {b3}
        %b{n} = "tosa.const"() {{values = dense<{bias}> : {c}}} : () -> {c}
        %zero{n} = "tosa.const"() {{values = dense<0.0> : tensor<1xf32>}} : () -> tensor<1xf32>
        %batched{n} = tosa.const_shape {{values = dense<[1, 2, {rows}]> : tensor<3xindex>}} : () -> !tosa.shape<3>
        %flat{n} = tosa.const_shape {{values = dense<[2, {columns}]> : tensor<2xindex>}} : () -> !tosa.shape<2>
        %a{n} = tosa.reshape %x{n}, %batched{n} : ({a}, !tosa.shape<3>) -> {a3}
        %m{n} = tosa.matmul %a{n}, %w{n}, %zero{n}, %zero{n} : ({a3}, {b3}, tensor<1xf32>, tensor<1xf32>) -> {c3}
        %p{n} = tosa.reshape %m{n}, %flat{n} : ({c3}, !tosa.shape<2>) -> {c}
        %y{n} = tosa.add %p{n}, %b{n} : ({c}, {c}) -> {c}
        %x{n + 1} = tosa.tanh %y{n} : ({c}) -> {c}
    """
Path("stablehlo.mlir").write_text(function(stablehlo))
Path("tosa.mlir").write_text(function(tosa))
