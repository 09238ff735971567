load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "evaluate",
    srcs = [
        "runtime/dispatch.h",
        "runtime/evaluate.c",
    ],
    linkopts = ["-lvulkan"],
    deps = ["//:libhlslc"],
)

cc_binary(
    name = "run_packed",
    srcs = [
        "runtime/dispatch.h",
        "runtime/run_packed.c",
    ],
    linkopts = ["-lvulkan"],
    visibility = ["//tests:__pkg__"],
    deps = ["//:pack_reader"],
)

filegroup(
    name = "shaders",
    srcs = glob(["*.hlsl"]),
    visibility = ["//tests:__pkg__"],
)
