"""How the project's own C code is built."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@spirv//:linking.bzl", "HAS_STATIC_TOOLS")

_RELEASE = str(Label("//tools:release_but_for_macos"))

def by_system(others, **systems):
    """A value for each of `windows` and `macos` that needs its own, and one for the others."""
    choices = {str(Label("//tools:" + system)): value for system, value in systems.items()}
    choices["//conditions:default"] = others
    return select(choices)

COPTS = [
    "-std=c17",
    "-Wall",
    "-Wextra",
    "-fPIC",
    "-fvisibility=hidden",
    # The same bytes on every host: Arm would fuse a product with a sum, and has an unsigned char.
    "-ffp-contract=off",
    "-fsigned-char",
] + select({
    _RELEASE: ["-flto=auto", "-fomit-frame-pointer"],
    "//conditions:default": [],
})

LINKOPTS = select({
    # Bazel prefers lld where that is installed, but lld cannot read gcc's link-time objects.
    str(Label("//tools:release_by_gcc")): ["-flto=auto", "-fuse-ld=bfd"],
    _RELEASE: ["-flto=auto"],
    "//conditions:default": [],
})

def hlslc_room(name, users, deps = [], private_deps = [], srcs = None, linkopts = [], local_defines = []):
    """A folder, with its subfolders that are no packages, as two libraries: `name` and `headers`.

    Rooms often implement what the folder around them declares, while that folder calls them. Then each room depends
    on the folder's `headers`, and the folder has the rooms among its `private_deps`.

    Args:
      name: the folder's name.
      users: the folders that may use it, besides the tests. "passes/..." is that folder and all of its rooms.
      deps: the libraries that it uses.
      private_deps: more of them, which only its .c files use and which `headers` does not bring along.
      srcs: its .c files, if that is not all of them.
      linkopts: the system's libraries that it needs.
      local_defines: macros for its own sources.
    """
    cc_library(
        name = "headers",
        hdrs = native.glob(["**/*.h"], allow_empty = True),
        textual_hdrs = native.glob(["**/*.def"], allow_empty = True),
        visibility = _visibility(users),
        deps = deps,
    )
    hlslc_library(
        name = name,
        srcs = srcs or native.glob(["**/*.c"]),
        linkopts = linkopts,
        local_defines = local_defines,
        users = users,
        deps = [":headers"] + private_deps,
    )

def _visibility(users):
    return ["//tests:__subpackages__"] + [
        "//%s:__subpackages__" % user[:-len("/...")] if user.endswith("/...") else "//%s:__pkg__" % user
        for user in users
    ]

def hlslc_library(name, users, linkopts = [], **attributes):
    """A cc_library of the compiler's own code. `users` is as for hlslc_room."""
    cc_library(
        name = name,
        copts = COPTS,
        features = ["-supports_pic"],  # with -fPIC above, one compilation serves programs and libraries
        linkopts = linkopts + LINKOPTS,
        alwayslink = True,  # gold loses symbols when it picks link-time objects from a library
        linkstatic = True,
        visibility = _visibility(users),
        **attributes
    )

_ArchivesInfo = provider(doc = "What a library and its dependencies are compiled to.", fields = ["archives"])

def _collect_archives(target, context):
    inherited = [library[_ArchivesInfo].archives for library in getattr(context.rule.attr, "deps", [])]
    return [_ArchivesInfo(archives = depset(transitive = [target[DefaultInfo].files] + inherited))]

# CcInfo would tell as much, but Bazel 9 has it only in rules_cc, and the rules_cc of Bazel 7 and before lacks it.
_archives = aspect(implementation = _collect_archives, attr_aspects = ["deps"])

def _linked_archives(context):
    return [DefaultInfo(files = context.attr.library[_ArchivesInfo].archives)]

linked_archives = rule(
    doc = "The archives of a library and of every room that it depends on.",
    implementation = _linked_archives,
    attrs = {"library": attr.label(aspects = [_archives], mandatory = True)},
)

def _choose_validator(context):
    is_left_out = context.var.get("validator") == "off"
    return [config_common.FeatureFlagInfo(value = "given" if "spirv_tools" in context.var else "none" if is_left_out else "found")]

validator_choice = rule(
    doc = "Where SPIRV-Tools comes from: `given` by --define=spirv_tools=FILE, `found` by pkg-config, or `none`.",
    implementation = _choose_validator,
)

def hlslc_program(name, srcs, deps):
    """A program. Its release build is static if SPIRV-Tools is: loading libraries takes longer than most compilations."""
    cc_binary(
        name = name,
        srcs = srcs,
        copts = COPTS,
        linkopts = LINKOPTS + select({
            _RELEASE: ["-static", "-fno-pic"] if HAS_STATIC_TOOLS else [],  # the code is generated when it is linked
            "//conditions:default": [],
        }),
        deps = deps,
    )

def _strip_release(context):
    output = context.actions.declare_file(context.label.name + (".exe" if context.executable.program.extension == "exe" else ""))
    if context.var["COMPILATION_MODE"] == "opt" and context.attr.strips:
        toolchain = context.attr._toolchain
        context.actions.run(
            executable = toolchain[platform_common.TemplateVariableInfo].variables["STRIP"],
            arguments = ["-o", output.path, context.executable.program.path],
            inputs = depset([context.executable.program], transitive = [toolchain[DefaultInfo].files]),
            outputs = [output],
            mnemonic = "Strip",
        )
    else:
        context.actions.symlink(output = output, target_file = context.executable.program, is_executable = True)
    return [DefaultInfo(executable = output)]

stripped_in_release = rule(
    doc = "A program as the packages hold it, without symbols.",
    implementation = _strip_release,
    attrs = {
        "program": attr.label(executable = True, cfg = "target", mandatory = True),
        "strips": attr.bool(mandatory = True),
        "_toolchain": attr.label(default = "//tools:cc_tools"),
    },
    executable = True,
)

# buildifier: disable=unnamed-macro
def shared_libraries(stem, exports, deps, windows_linkopts = [], macos_linkopts = []):
    """STEM.dll for Windows and libSTEM.dylib for macOS, from the rooms in `deps`.

    Args:
      stem: of their names.
      exports: a version script that lists them. On macOS, they are the functions that are not hidden.
      deps: the rooms.
      windows_linkopts: the system's libraries that it needs there.
      macos_linkopts: likewise.
    """
    cc_binary(
        name = stem + ".dll",
        linkopts = ["-Wl,--version-script=$(location %s)" % exports] + windows_linkopts,
        linkshared = True,
        tags = ["manual"],
        deps = deps + [exports],
    )
    cc_binary(
        name = "lib%s.dylib" % stem,
        linkopts = ["-Wl,-install_name,@rpath/lib%s.dylib" % stem] + macos_linkopts,
        linkshared = True,
        tags = ["manual"],
        deps = deps,
    )

def criterion_test(name, folder, data = []):
    """The tests in one folder. They find the program in $HLSLC, and their other files at their paths from the root."""
    cc_library(
        name = name + "_headers",
        testonly = True,
        textual_hdrs = native.glob([folder + "/**/*.h", folder + "/**/*.def"], allow_empty = True),
    )
    cc_test(
        name = name,
        timeout = "long",
        srcs = native.glob([folder + "/**/*.c"], exclude = ["fuzz/targets/*"]),
        args = ["--jobs=2"],
        copts = COPTS,
        data = ["//:hlslc", "//:manual", "//bench:shaders", "//examples:shaders"] + data + native.glob([folder + "/**"]),
        env = {"HLSLC": "$(rootpath //:hlslc)"},
        # Nothing refers to the section that lists the tests, so the release build would drop it and pass with none.
        linkopts = by_system(["-Wl,--no-gc-sections"], macos = []),
        linkstatic = True,
        # Criterion names a socket in /tmp after its process id, which is the same in every sandbox.
        tags = ["no-sandbox"],
        deps = [name + "_headers", "//tests/support"],
    )

def fuzzer(name, property):
    """A libFuzzer program for one function of tests/fuzz/properties.h. It needs --config=fuzz."""
    cc_binary(
        name = name,
        srcs = ["fuzz/targets/target.c", "//tests/support:chance.h"] + native.glob(["fuzz/mutate.*", "fuzz/properties.*"]),
        copts = COPTS,
        linkopts = ["-fsanitize=fuzzer", "-Wl,--wrap=calloc"],
        local_defines = ["PROPERTY=" + property],
        tags = ["manual"],
        deps = ["//driver"],
    )
