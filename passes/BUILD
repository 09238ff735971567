load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "passes",
    private_deps = [
        "//passes/declarations",
        "//passes/edit",
        "//passes/flow",
        "//passes/functions",
        "//passes/legalize",
        "//passes/memory",
        "//passes/outline",
        "//passes/spelling",
        "//passes/values",
        "//ssa/text",
    ],
    users = [
        "driver",
        "driver/flags",
        "passes/...",
    ],
    deps = ["//ssa"],
)
