load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "base",
    linkopts = ["-lm"],
    users = [
        "parse",
        "ssa",
    ],
)
