load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "evaluate",
    srcs = ["runtime/evaluate.c"],
    linkopts = ["-lvulkan"],
    deps = ["//:libhlslc"],
)

filegroup(
    name = "shaders",
    srcs = glob(["*.hlsl"]),
    visibility = ["//tests:__pkg__"],
)
