load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "spelling",
    users = ["passes"],
    deps = ["//passes/edit"],
)
