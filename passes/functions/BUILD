load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "functions",
    users = ["passes"],
    deps = ["//passes/edit"],
)
