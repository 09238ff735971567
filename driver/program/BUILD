load("//tools:build.bzl", "hlslc_room")

exports_files(["main.c"])

hlslc_room(
    name = "program",
    srcs = glob(
        ["*.c"],
        exclude = ["main.c"],
    ),
    linkopts = ["-pthread"],
    users = [""],
    deps = [
        "//driver",
        "//driver/flags",
        "//driver/system:writing",
        "//emit",
        "//pack",
        "//parse",
        "//sema",
        "//ssa",
    ],
)
