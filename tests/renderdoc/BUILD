load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:build.bzl", "COPTS")

cc_binary(
    name = "capture",
    srcs = ["capture.c"],
    copts = COPTS,
    tags = ["manual"],
    deps = ["//tests/support:gpu"],
)
