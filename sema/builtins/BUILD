load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "builtins",
    users = [
        "sema",
        "sema/lower/builtins",
        "sema/lower/interface/resources",
    ],
    deps = ["//sema:headers"],
)
