load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools:build.bzl", "hlslc_program", "stripped_in_release")

package(default_visibility = ["//visibility:public"])

stripped_in_release(
    name = "hlslc",
    program = ":hlslc_with_symbols",
)

hlslc_program(
    name = "hlslc_with_symbols",
    srcs = ["//driver/program:main.c"],
    deps = ["//driver/program"],
)

# #include "hlslc.h"
cc_library(
    name = "libhlslc",
    deps = [
        "//driver:public_header",
        "//tools:library",
    ],
)

filegroup(
    name = "manual",
    srcs = glob(["*.md"]) + glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)
