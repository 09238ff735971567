load("//tools:build.bzl", "COPTS", "hlslc_library")

exports_files([
    "hlslc.h",
    "main.c",
    "validator_heap.c",
])

# What prints or writes files stays out of the library.
PROGRAM_FILES = glob([
    "batch*",
    "job.*",
    "program*",
    "system_output.*",
])

hlslc_library(
    name = "driver",
    exclude = PROGRAM_FILES + [
        "main.c",
        "validator_heap.c",
    ],
    users = [""],
    deps = [
        "//emit",
        "//parse",
        "//passes",
        "//sema",
        "//sema/lower",
    ],
)

cc_library(
    name = "program",
    srcs = [file for file in PROGRAM_FILES if file.endswith(".c")],
    hdrs = [file for file in PROGRAM_FILES if file.endswith(".h")],
    copts = COPTS,
    linkopts = ["-pthread"],
    linkstatic = True,
    visibility = [
        "//:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [":driver"],
    alwayslink = True,
)

cc_library(
    name = "public_header",
    hdrs = ["hlslc.h"],
    strip_include_prefix = "/driver",
    visibility = ["//:__pkg__"],
)
