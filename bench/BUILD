load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:build.bzl", "COPTS", "hlslc_program")

hlslc_program(
    name = "measure",
    srcs = ["measure.c"],
    deps = [],
)

cc_binary(
    name = "time_dispatch",
    srcs = ["time_dispatch.c"],
    deps = ["//tests/support:gpu"],
)

cc_binary(
    name = "pipeline_statistics",
    srcs = glob([
        "gpu/*.c",
        "gpu/*.h",
    ]),
    copts = COPTS,
    linkopts = ["-lvulkan"],
)

filegroup(
    name = "shaders",
    srcs = glob(["shaders/*"]),
    visibility = ["//tests:__pkg__"],
)
