load("//tools:build.bzl", "criterion_test", "fuzzer")

# One program for each folder: //tests:parse_test runs tests/parse/ and its rooms.
[criterion_test(
    name = folder + "_test",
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
