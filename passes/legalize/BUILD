load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "legalize",
    users = ["passes"],
    deps = ["//passes/edit"],
)
