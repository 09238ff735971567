load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "flags",
    users = [
        "driver",
        "driver/dxcompiler",
        "driver/program",
    ],
    deps = [
        "//driver:public_header",
        "//driver/system",
        "//passes",
    ],
)
