load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "lower",
    private_deps = [
        "//sema/lower/builtins",
        "//sema/lower/interface",
    ],
    users = [
        "driver",
        "sema/lower/builtins",
        "sema/lower/interface",
    ],
    deps = [
        "//sema",
        "//ssa",
    ],
)
