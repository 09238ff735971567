load("//tools:build.bzl", "hlslc_program")

package(default_visibility = ["//visibility:public"])

hlslc_program(
    name = "hlslc",
    srcs = [
        "//driver:main.c",
        "//driver:validator_heap.c",
    ],
    deps = ["//driver:program"],
)

# #include "hlslc.h"
cc_library(
    name = "libhlslc",
    deps = [
        "//driver",
        "//driver:public_header",
    ],
)

filegroup(
    name = "manual",
    srcs = ["README.md"] + glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)
