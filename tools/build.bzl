"""How the project's own C code is built."""

load("@spirv//:linking.bzl", "HAS_STATIC_TOOLS")

_RELEASE = str(Label("//tools:release"))

COPTS = [
    "-std=c17",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-fPIC",
    "-fvisibility=hidden",
] + select({
    _RELEASE: ["-flto=auto", "-fomit-frame-pointer"],
    "//conditions:default": [],
})

LINKOPTS = select({
    _RELEASE: ["-flto=auto"],
    "//conditions:default": [],
})

def hlslc_library(name, users, deps = [], exclude = [], linkopts = [], local_defines = []):
    """One folder, with its subfolders that are no packages, as a library.

    Args:
      name: the folder's name.
      users: the folders that may use it, besides the tests and the packages.
      deps: the libraries that it uses.
      exclude: files of the folder that are no part of it.
      linkopts: the system's libraries that it needs.
      local_defines: macros for its own sources.
    """
    native.cc_library(
        name = name,
        srcs = native.glob(["**/*.c"], exclude = exclude),
        hdrs = native.glob(["**/*.h"], exclude = exclude),
        textual_hdrs = native.glob(["**/*.def"], allow_empty = True),
        copts = COPTS,
        features = ["-supports_pic"],  # with -fPIC above, one compilation serves programs and libraries
        linkopts = linkopts + LINKOPTS,
        alwayslink = True,  # gold loses symbols when it picks link-time objects from a library
        linkstatic = True,
        local_defines = local_defines,
        visibility = ["//%s:__pkg__" % user for user in users] + ["//tests:__subpackages__", "//tools:__pkg__"],
        deps = deps,
    )

def hlslc_program(name, srcs, deps):
    """A program. Its release build is static if SPIRV-Tools is: loading libraries takes longer than most compilations."""
    native.cc_binary(
        name = name,
        srcs = srcs,
        copts = COPTS,
        linkopts = select({
            _RELEASE: ["-static", "-fno-pic"] if HAS_STATIC_TOOLS else [],  # the code is generated when it is linked
            "//conditions:default": [],
        }),
        local_defines = select({
            _RELEASE: ["HLSLC_STATIC_PROGRAM"] if HAS_STATIC_TOOLS else [],
            "//conditions:default": [],
        }),
        deps = deps,
    )

def _strip_release(context):
    output = context.actions.declare_file(context.label.name)
    if context.var["COMPILATION_MODE"] == "opt":
        toolchain = context.attr._toolchain[cc_common.CcToolchainInfo]
        context.actions.run(
            executable = toolchain.strip_executable,
            arguments = ["-o", output.path, context.executable.program.path],
            inputs = depset([context.executable.program], transitive = [toolchain.all_files]),
            outputs = [output],
            mnemonic = "Strip",
        )
    else:
        context.actions.symlink(output = output, target_file = context.executable.program, is_executable = True)
    return [DefaultInfo(executable = output)]

stripped_in_release = rule(
    doc = "A program as the packages hold it. It starts sooner than the linker's own file: see docs/speed.md.",
    implementation = _strip_release,
    attrs = {
        "program": attr.label(executable = True, cfg = "target", mandatory = True),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    executable = True,
)

def criterion_test(name, folder):
    """The tests in one folder. They find the program in $HLSLC, and their other files at their paths from the root."""
    native.cc_library(
        name = name + "_headers",
        testonly = True,
        textual_hdrs = native.glob([folder + "/**/*.h", folder + "/**/*.def"], allow_empty = True),
    )
    native.cc_test(
        name = name,
        timeout = "long",
        srcs = native.glob([folder + "/**/*.c"], exclude = ["fuzz/targets/*"]),
        args = ["--jobs=2"],
        copts = COPTS,
        data = ["//:hlslc", "//:manual", "//bench:shaders", "//examples:shaders"] + native.glob([folder + "/**"]),
        env = {"HLSLC": "$(rootpath //:hlslc)"},
        # Nothing refers to the section that lists the tests, so the release build would drop it and pass with none.
        linkopts = ["-Wl,--no-gc-sections"],
        linkstatic = True,
        # Criterion names a socket in /tmp after its process id, which is the same in every sandbox.
        tags = ["no-sandbox"],
        deps = [name + "_headers", "//tests/support"],
    )
