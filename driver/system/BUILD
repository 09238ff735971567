load("//tools:build.bzl", "hlslc_library", "hlslc_room")

hlslc_room(
    name = "system",
    srcs = ["reading.c"],
    users = ["driver/..."],
    deps = ["//parse"],
)

# What prints or writes files stays out of the library.
hlslc_library(
    name = "writing",
    srcs = ["writing.c"],
    users = ["driver/program"],
    deps = [":system"],
)
