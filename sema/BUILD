load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "sema",
    users = [
        "driver",
        "sema/lower",
    ],
    deps = [
        "//parse",
        "//ssa:enumerations",
    ],
)
