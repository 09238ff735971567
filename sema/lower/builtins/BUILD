load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "builtins",
    private_deps = ["//sema/lower/interface"],
    users = ["sema/lower"],
    deps = [
        "//sema/builtins",
        "//sema/lower:headers",
    ],
)
