load("//tools:build.bzl", "COPTS")

# One Criterion program for each folder: //tests:parse runs tests/parse/*.c.
FOLDERS = {file.split("/")[0]: None for file in glob(["*/*.c"])}

[cc_test(
    name = folder,
    timeout = "long",
    srcs = glob([
        folder + "/*.c",
        folder + "/*.h",
    ]),
    args = ["--jobs=2"],
    copts = COPTS,
    data = [
        "//:hlslc",
        "//:manual",
        "//examples:shaders",
    ] + glob(
        [folder + "/**"],
        allow_empty = True,
        exclude = [
            "**/*.c",
            "**/*.h",
        ],
    ),
    env = {"HLSLC": "$(rootpath //:hlslc)"},
    linkstatic = True,
    deps = ["//tests/support"],
) for folder in FOLDERS]
