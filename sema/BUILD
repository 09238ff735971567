load("//tools:build.bzl", "hlslc_room")

# The checker is one library with declarations/, expressions/ and templates/, which call each other as the language nests.
hlslc_room(
    name = "sema",
    private_deps = ["//sema/builtins"],
    users = [
        "driver",
        "driver/program",
        "sema/builtins",
        "sema/lower",
    ],
    deps = [
        "//parse",
        "//ssa:enumerations",
    ],
)
