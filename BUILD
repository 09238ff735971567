load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools:build.bzl", "LINKOPTS", "hlslc_program", "stripped_in_release")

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

alias(
    name = "libdxcompiler",
    actual = ":libdxcompiler.so",
)

# As a source, the room is only its own archive.
cc_binary(
    name = "libdxcompiler.so",
    srcs = [
        "//driver/dxcompiler",
        "//driver/system:hosting",
        "//tools:whole.pic.o",
    ],
    linkopts = LINKOPTS + [
        "-Wl,-soname,libdxcompiler.so",
        "-Wl,--version-script=$(location //driver/dxcompiler:exports.lds)",
        "-Wl,-Bsymbolic",  # it knows itself by the addresses of its exports
        "-Wl,--as-needed",
        "-ldl",
        "-lm",
    ],
    linkshared = True,
    deps = [
        "//driver/dxcompiler:exports.lds",
        "//tools:validator",
    ],
)

cc_binary(
    name = "dxcompiler.dll",
    linkopts = [
        "-Wl,--version-script=$(location //driver/dxcompiler:exports.lds)",
        "-lole32",
    ],
    linkshared = True,
    tags = ["manual"],
    deps = [
        "//driver/dxcompiler",
        "//driver/dxcompiler:exports.lds",
    ],
)

filegroup(
    name = "manual",
    srcs = glob(["*.md"]) + glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)
