load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "edit",
    users = ["passes/..."],
    deps = ["//passes/analysis"],
)
