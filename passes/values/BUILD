load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "values",
    users = ["passes"],
    deps = ["//passes/edit"],
)
