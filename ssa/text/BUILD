load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "text",
    users = [
        "emit/reflect",
        "passes/...",
        "sema/lower/interface",
    ],
    deps = ["//ssa"],
)
