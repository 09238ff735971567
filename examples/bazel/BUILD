load("@hlslc//tools:hlsl.bzl", "hlsl_library", "hlsl_pack", "hlsl_shader")

hlsl_library(
    name = "common",
    hdrs = ["include/fog.hlsli"],
    includes = ["include"],
)

# Four modules, from surface.FOG_-.BANDS_2.spv to surface.FOG_1.BANDS_4.spv, each with its .json.
hlsl_shader(
    name = "surface",
    src = "surface.hlsl",
    flags = ["-Os"],
    permutations = {
        "FOG": [
            "-",
            "1",
        ],
        "BANDS": [
            "2",
            "4",
        ],
    },
    profile = "ps_6_0",
    reflect = True,
    deps = [":common"],
)

# All eight files in shaders.spvpack
hlsl_pack(
    name = "shaders",
    max_size = 4000,
    shaders = [":surface"],
)
