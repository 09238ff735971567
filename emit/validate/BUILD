load("//tools:build.bzl", "hlslc_room")

hlslc_room(
    name = "validate",
    local_defines = select({
        "//tools:without_validator": ["HLSLC_WITHOUT_VALIDATOR"],
        "//conditions:default": [],
    }),
    users = ["emit"],
    deps = [
        "//emit:headers",
        "//tools:validator",
    ],
)
