load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "memory",
    users = ["passes"],
    deps = ["//passes/edit"],
)
