load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "declarations",
    users = ["passes"],
    deps = ["//passes/edit"],
)
