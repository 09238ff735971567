load("//tools:build.bzl", "hlslc_room")

# These differ in the static release program, so they are compiled with it.
MAIN_FILES = [
    "main.c",
    "main_pages.c",
    "validator_heap.c",
]

exports_files(MAIN_FILES)

hlslc_room(
    name = "program",
    srcs = glob(
        ["*.c"],
        exclude = MAIN_FILES,
    ),
    linkopts = ["-pthread"],
    users = [""],
    deps = [
        "//driver",
        "//driver/flags",
        "//driver/system:writing",
        "//emit",
    ],
)
