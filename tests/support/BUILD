load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:build.bzl", "COPTS", "LINKOPTS")

exports_files(["chance.h"])

cc_library(
    name = "support",
    testonly = True,
    srcs = glob(
        ["*.c"],
        exclude = ["gpu*"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["gpu*"],
    ),
    copts = COPTS,
    linkopts = ["-lcriterion"] + LINKOPTS,
    linkstatic = True,
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":gpu",
        "//driver/program",
    ],
    alwayslink = True,
)

cc_library(
    name = "gpu",
    srcs = glob(["gpu*.c"]),
    hdrs = glob(["gpu*.h"]),
    copts = COPTS,
    linkopts = ["-lvulkan"] + LINKOPTS,
    linkstatic = True,
    visibility = [
        "//bench:__pkg__",
        "//tests/renderdoc:__pkg__",
    ],
    alwayslink = True,
)
