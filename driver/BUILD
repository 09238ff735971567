load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "driver",
    users = [
        "",
        "driver/dxcompiler",
        "driver/program",
        "tools",
    ],
    deps = [
        "//driver/flags",
        "//driver/system",
        "//emit",
        "//emit/reflect",
        "//parse",
        "//passes",
        "//sema",
        "//sema/lower",
    ],
)

exports_files(["hlslc.h"])

cc_library(
    name = "public_header",
    hdrs = ["hlslc.h"],
    strip_include_prefix = "/driver",
    visibility = [
        "//:__pkg__",
        "//driver/flags:__pkg__",
    ],
)
