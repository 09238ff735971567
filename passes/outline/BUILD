load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "outline",
    users = ["passes"],
    deps = ["//passes/edit"],
)
