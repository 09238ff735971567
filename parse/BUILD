load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "parse",
    private_deps = ["//parse/preprocess"],
    users = [
        "driver",
        "driver/program",
        "driver/system",
        "parse/preprocess",
        "sema",
    ],
    deps = ["//base"],
)
