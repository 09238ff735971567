load("//tools:build.bzl", "by_system", "hlslc_library", "hlslc_room")

hlslc_room(
    name = "system",
    srcs = ["reading.c"] + by_system(
        others = ["posix_reading.c"],
        windows = ["windows_reading.c"],
    ),
    users = ["driver/..."],
    deps = ["//parse"],
)

# What prints or writes files stays out of the library.
hlslc_library(
    name = "writing",
    srcs = [
        "heap.c",
        "writing.c",
    ] + by_system(
        others = [
            "posix_process.c",
            "posix_writing.c",
        ],
        windows = [
            "windows_process.c",
            "windows_writing.c",
        ],
    ),
    users = ["driver/program"],
    deps = [":system"],
)

hlslc_library(
    name = "hosting",
    srcs = by_system(
        others = ["posix_hosting.c"],
        windows = ["windows_hosting.c"],
    ),
    users = [
        "",
        "driver/dxcompiler",
    ],
    deps = [":system"],
)
