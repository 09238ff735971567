load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_test")

COPTS = [
    "-std=c++17",
    "-Wall",
    "-Wextra",
    "-fno-sanitize=vptr",  # tables that are written in C have no type information
]

cc_binary(
    name = "libstand_in.so",
    testonly = True,
    srcs = [
        "interfaces.h",
        "stand_in.cpp",
    ],
    copts = COPTS,
    linkshared = True,
)

cc_test(
    name = "dxcompiler_test",
    size = "small",
    srcs = [
        "client.cpp",
        "interfaces.h",
        "//:libdxcompiler.so",
    ],
    args = [
        "$(rootpath //:hlslc)",
        "$(rootpath :libstand_in.so)",
    ],
    copts = COPTS,
    data = [
        ":libstand_in.so",
        "//:hlslc",
    ],
    linkopts = ["-pthread"],
)
