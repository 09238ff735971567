load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools:build.bzl", "LINKOPTS", "by_system", "hlslc_program", "shared_libraries", "stripped_in_release")

package(default_visibility = ["//visibility:public"])

stripped_in_release(
    name = "hlslc",
    program = ":hlslc_with_symbols",
    strips = by_system(
        macos = False,  # its linker has signed the program as it is
        others = True,
    ),
)

hlslc_program(
    name = "hlslc_with_symbols",
    srcs = ["//driver/program:main.c"],
    deps = ["//driver/program"],
)

# #include "hlslc.h"
alias(
    name = "libhlslc",
    actual = ":library",
)

# Only GNU's tools can hide the other names of a static library, so elsewhere it is a shared one.
cc_library(
    name = "library",
    srcs = by_system(
        macos = [":libhlslc.dylib"],
        others = [],
        windows = [":hlslc.dll"],
    ),
    linkstatic = True,
    deps = ["//driver:public_header"] + by_system(
        macos = [],
        others = ["//tools:library"],
        windows = [],
    ),
)

shared_libraries(
    stem = "hlslc",
    exports = "//tools:packaging/exports.lds",
    deps = ["//driver"],
)

# #include "hlslc_pack.h"
alias(
    name = "pack_reader",
    actual = "//pack:reader",
)

alias(
    name = "libdxcompiler",
    actual = by_system(
        macos = ":libdxcompiler.dylib",
        others = ":libdxcompiler.so",
        windows = ":dxcompiler.dll",
    ),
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
    target_compatible_with = ["@platforms//os:linux"],
    deps = [
        "//driver/dxcompiler:exports.lds",
        "//tools:validator",
    ],
)

shared_libraries(
    macos_linkopts = ["-liconv"],
    stem = "dxcompiler",
    windows_linkopts = ["-lole32"],
    exports = "//driver/dxcompiler:exports.lds",
    deps = ["//driver/dxcompiler"],
)

filegroup(
    name = "manual",
    srcs = glob(["*.md"]) + glob(["docs/*.md"]),
    visibility = ["//tests:__pkg__"],
)
