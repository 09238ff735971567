load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load(":build.bzl", "linked_archives", "validator_choice")

exports_files(["packaging/exports.lds"])

config_setting(
    name = "release",
    values = {"compilation_mode": "opt"},
    visibility = ["//:__subpackages__"],
)

# Bazel 4 does not match this, since it knows no compiler by name. Nor does it ever choose lld.
config_setting(
    name = "release_by_gcc",
    constraint_values = ["@platforms//os:linux"],
    flag_values = {"@bazel_tools//tools/cpp:compiler": "gcc"},
    values = {"compilation_mode": "opt"},
    visibility = ["//:__subpackages__"],
)

config_setting(
    name = "windows",
    constraint_values = ["@platforms//os:windows"],
    visibility = ["//:__subpackages__"],
)

config_setting(
    name = "macos",
    constraint_values = ["@platforms//os:osx"],
    visibility = ["//:__subpackages__"],
)

# A release that is optimized at link time and static. macOS has no static programs, and zig no such optimization for it.
alias(
    name = "release_but_for_macos",
    actual = select({
        ":macos": ":windows",  # which then does not match
        "//conditions:default": ":release",
    }),
    visibility = ["//:__subpackages__"],
)

validator_choice(name = "validator_choice")

# The program and the library then need only libc. They neither validate nor disassemble.
config_setting(
    name = "without_validator",
    flag_values = {":validator_choice": "none"},
    visibility = ["//emit/validate:__pkg__"],
)

config_setting(
    name = "with_given_validator",
    flag_values = {":validator_choice": "given"},
)

cc_library(
    name = "validator",
    linkopts = select({
        ":with_given_validator": [
            "$(spirv_tools)",
            "-lstdc++",
            "-lm",
        ],
        "//conditions:default": [],
    }),
    visibility = [
        "//:__pkg__",
        "//emit/validate:__pkg__",
    ],
    deps = select({
        ":with_given_validator": ["@spirv//:tools_header"],  # its C interface is the same in every version
        ":without_validator": [],
        "//conditions:default": ["@spirv//:tools"],
    }),
)

config_setting(
    name = "for_arm64",
    define_values = {"cross": "arm64"},
)

config_setting(
    name = "for_windows",
    define_values = {"cross": "windows"},
)

# The tools of the target. Under Bazel 4, current_cc_toolchain stays the host's.
alias(
    name = "cc_tools",
    actual = select({
        ":for_arm64": "//tools/toolchains:arm64_tools",
        ":for_windows": "//tools/toolchains:windows_tools",
        "//conditions:default": "@bazel_tools//tools/cpp:current_cc_toolchain",
    }),
    visibility = ["//:__subpackages__"],
)

linked_archives(
    name = "archives",
    library = "//driver",
)

# The whole library as one object, so that it is optimized once for all that is linked from it.
genrule(
    name = "whole_object",
    srcs = [":archives"],
    outs = ["whole.pic.o"],
    cmd = "$(CC) -r -nostdlib -fPIC -ffunction-sections -o $@ " + select({
        ":release": "-flto=auto -flinker-output=nolto-rel ",
        "//conditions:default": "",
    }) + "-Wl,--whole-archive $(SRCS)",
    tags = ["manual"],
    toolchains = [":cc_tools"],
    visibility = ["//:__pkg__"],
)

# Only hlslc_* is global in this one, so that no name can clash with its user's.
genrule(
    name = "library_object",
    srcs = ["whole.pic.o"],
    outs = ["hlslc.pic.o"],
    cmd = "$(OBJCOPY) --localize-hidden $< $@",
    tags = ["manual"],
    toolchains = [":cc_tools"],
)

genrule(
    name = "static_library",
    srcs = ["hlslc.pic.o"],
    outs = ["libhlslc.a"],
    cmd = "$(AR) rcsD $@ $<",
    tags = ["manual"],
    toolchains = [":cc_tools"],
)

cc_library(
    name = "library",
    srcs = ["libhlslc.a"],
    linkopts = ["-lm"],
    tags = ["manual"],
    visibility = ["//:__pkg__"],
    deps = [":validator"],
)

cc_binary(
    name = "libhlslc.so.0",
    srcs = ["hlslc.pic.o"],
    linkopts = [
        "-Wl,-soname,libhlslc.so.0",
        "-Wl,--version-script=$(location packaging/exports.lds)",
        "-Wl,--as-needed",
        "-lm",
    ],
    linkshared = True,
    tags = ["manual"],
    deps = [
        "packaging/exports.lds",
        ":validator",
    ],
)
