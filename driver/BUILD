load("//tools:build.bzl", "COPTS", "hlslc_library")

# These differ in the static release program, so they are compiled with it.
MAIN_FILES = [
    "program/main.c",
    "program/main_pages.c",
    "program/validator_heap.c",
]

exports_files(MAIN_FILES + ["hlslc.h"])

# What prints or writes files stays out of the library.
PROGRAM_FILES = glob(
    ["program/*"],
    exclude = MAIN_FILES,
)

hlslc_library(
    name = "driver",
    exclude = PROGRAM_FILES + MAIN_FILES,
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
