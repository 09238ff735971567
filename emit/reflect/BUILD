load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "reflect",
    users = ["driver"],
    deps = [
        "//ssa",
        "//ssa/text",
    ],
)
