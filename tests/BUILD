load("//tools:build.bzl", "criterion_test")

# One program for each folder: //tests:parse_test runs tests/parse/ and its rooms.
[criterion_test(
    name = folder + "_test",
    folder = folder,
) for folder in {file.split("/")[0]: None for file in glob(["*/*.c"])}]
