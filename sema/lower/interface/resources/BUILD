load("//tools:build.bzl", "hlslc_room")

# This and stages/ use each other: a signature can hold resources, and needs their layout. So it takes only the headers.
hlslc_room(
    name = "resources",
    private_deps = [
        "//sema/builtins",
        "//sema/lower/interface/stages:headers",
    ],
    users = [
        "sema/lower/interface",
        "sema/lower/interface/stages",
    ],
    deps = ["//sema/lower/interface:headers"],
)
