load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "passes",
    users = ["driver"],
    deps = ["//ssa"],
)
