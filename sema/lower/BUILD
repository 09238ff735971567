load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "lower",
    users = ["driver"],
    deps = [
        "//sema",
        "//ssa",
    ],
)
