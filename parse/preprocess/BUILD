load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "preprocess",
    users = ["parse"],
    deps = ["//parse:headers"],
)
