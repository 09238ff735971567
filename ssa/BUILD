load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "ssa",
    users = [
        "driver/program",
        "emit",
        "emit/reflect",
        "passes/...",
        "sema/lower",
        "ssa/text",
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
