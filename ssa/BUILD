load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "ssa",
    users = [
        "emit",
        "passes",
        "sema/lower",
    ],
    deps = [
        "//base",
        "@spirv//:headers",
    ],
)
