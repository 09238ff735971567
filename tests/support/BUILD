load("//tools:build.bzl", "COPTS")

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
    linkopts = ["-lcriterion"],
    linkstatic = True,
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":gpu",
        "//driver/program",
    ],
)

cc_library(
    name = "gpu",
    srcs = glob(["gpu*.c"]),
    hdrs = glob(["gpu*.h"]),
    copts = COPTS,
    linkopts = ["-lvulkan"],
    linkstatic = True,
    visibility = ["//bench:__pkg__"],
)
