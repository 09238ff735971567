load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "stages",
    private_deps = ["//sema/lower/interface/resources"],
    users = [
        "sema/lower/interface",
        "sema/lower/interface/resources",
    ],
    deps = ["//sema/lower/interface:headers"],
)
