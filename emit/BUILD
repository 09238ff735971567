load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "emit",
    users = ["driver"],
    deps = [
        "//ssa",
        "@spirv//:headers",
        "@spirv//:tools",
    ],
)
