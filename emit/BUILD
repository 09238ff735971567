load("//tools:build.bzl", "hlslc_library")

hlslc_library(
    name = "emit",
    local_defines = select({
        "//tools:without_validator": ["HLSLC_WITHOUT_VALIDATOR"],
        "//conditions:default": [],
    }),
    users = ["driver"],
    deps = [
        "//ssa",
        "//tools:validator",
    ],
)
