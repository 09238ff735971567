load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "analysis",
    users = ["passes/..."],
    deps = ["//passes:headers"],
)
