load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools:build.bzl", "COPTS", "hlslc_library")

# #include "hlslc_pack.h". It is built with its user's flags, as a copy of the folder would be.
cc_library(
    name = "reader",
    srcs = glob(
        [
            "reader/*.c",
            "reader/*.h",
        ],
        exclude = ["reader/hlslc_pack.h"],
    ),
    hdrs = ["reader/hlslc_pack.h"],
    linkstatic = True,
    strip_include_prefix = "reader",
    visibility = ["//:__pkg__"],
    deps = [":tables"],
)

cc_library(
    name = "tables",
    textual_hdrs = glob([
        "reader/*.def",
    ]),
)

# The writer, with the reader's insides.
hlslc_library(
    name = "pack",
    srcs = glob([
        "reader/*.c",
        "writer/*.c",
    ]),
    hdrs = glob([
        "reader/*.h",
        "writer/*.h",
    ]),
    users = ["driver/program"],
    deps = [":tables"],
)

cc_binary(
    name = "train",
    srcs = ["tools/train.c"],
    copts = COPTS,
    linkopts = ["-lm"],
    visibility = ["//tests:__pkg__"],
    deps = [":pack"],
)

filegroup(
    name = "reader_sources",
    srcs = glob(["reader/*"]),
    visibility = ["//tests:__pkg__"],
)
