load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "interface",
    private_deps = [
        "//sema/lower/interface/resources",
        "//sema/lower/interface/stages",
        "//ssa/text",
    ],
    users = ["sema/lower/..."],
    deps = ["//sema/lower:headers"],
)
