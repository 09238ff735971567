"""The other stage of a graphics pipeline, as HLSL.

A driver removes outputs that nothing reads, folds inputs that are constant or equal, and may move linear arithmetic
from one stage to the other. So these shaders touch every lane, each through a sine of its own.
"""

from bench.gpu.reflection import Numbers


def parameter(location: int, numbers: Numbers) -> str:
    lanes = str(numbers.lanes) if numbers.lanes > 1 else ""
    return f"{numbers.kind}{numbers.bits}_t{lanes} v{location} : V{location}"


def vertex_shader_that_writes(inputs: dict[int, Numbers]) -> str:
    parameters = "".join(f", [[vk::location({at})]] out {parameter(at, numbers)}" for at, numbers in inputs.items())
    body = "".join(
        f"v{at}.{'xyzw'[lane]} = 100 + 100 * sin(id * {4 * at + lane}.5);\n"
        for at, numbers in inputs.items()
        for lane in range(numbers.lanes)
    )
    return (
        f"float4 main(uint id : SV_VertexID{parameters}) : SV_Position {{\n{body}return id * float4(1, 2, 3, 4);\n}}\n"
    )


def pixel_shader_that_reads(outputs: dict[int, Numbers]) -> str:
    parameters = "".join(
        f", [[vk::location({at})]] {'nointerpolation ' * (numbers.bits == 64)}{parameter(at, numbers)}"
        for at, numbers in outputs.items()
    )
    body = "".join(
        f"sum = sin(sum * (float)v{at}.{lane});\n"
        for at, numbers in outputs.items()
        for lane in "xyzw"[: numbers.lanes]
    )
    return (
        f"float4 main(float4 at : SV_Position{parameters}) : SV_Target {{\nfloat sum = at.x;\n{body}return sum;\n}}\n"
    )
