load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools:build.bzl", "COPTS", "criterion_test", "fuzzer")

# One program for each folder: //tests:parse_test runs tests/parse/ and its rooms.
[criterion_test(
    name = folder + "_test",
    data = [
        "//examples:run_packed",
        "//pack:reader_sources",
        "//pack:train",
    ] if folder == "pack" else [],
    folder = folder,
) for folder in {file.split("/")[0]: None for file in glob(["*/*.c"])}]

[fuzzer(
    name = target + "_fuzzer",
    property = target + "_holds",
) for target in [
    "compiler",
    "ir",
    "preprocessor",
]]

cc_binary(
    name = "pack_fuzzer",
    srcs = ["fuzz/targets/pack.c"] + glob(["pack/property.*"]),
    copts = COPTS,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = ["//pack"],
)
