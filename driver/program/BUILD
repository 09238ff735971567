load("//tools:build.bzl", "hlslc_room")

exports_files([
    "main.c",
    "small_blocks.c",
])

hlslc_room(
    name = "program",
    srcs = glob(
        ["*.c"],
        exclude = [
            "main.c",
            "small_blocks.c",
        ],
    ),
    linkopts = ["-pthread"],
    users = [""],
    deps = [
        "//driver",
        "//driver/flags",
        "//driver/system:writing",
        "//emit",
        "//pack",
        "//ssa",
    ],
)
