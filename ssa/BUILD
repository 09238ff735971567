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

# Only names: a row of the table of intrinsics says which operation it becomes.
cc_library(
    name = "enumerations",
    hdrs = [
        "opcodes.h",
        "spirv.h",
    ],
    textual_hdrs = ["opcodes.def"],
    visibility = ["//sema:__pkg__"],
    deps = ["@spirv//:headers"],
)
