load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "parse",
    users = [
        "driver",
        "sema",
    ],
    deps = ["//base"],
)
