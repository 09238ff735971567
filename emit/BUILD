load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "emit",
    private_deps = ["//emit/validate"],
    users = [
        "driver",
        "driver/dxcompiler",
        "driver/program",
        "emit/validate",
    ],
    deps = ["//ssa"],
)
