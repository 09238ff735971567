load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "flow",
    users = ["passes"],
    deps = ["//passes/edit"],
)
