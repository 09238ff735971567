load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "base",
    linkopts = ["-lm"],
    users = [
        "parse",
        "ssa",
    ],
)
