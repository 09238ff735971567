load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "passes",
    users = [
        "driver",
        "driver/flags",
    ],
    deps = [
        "//ssa",
        "//ssa/text",
    ],
)
