"""How the project's own C code is built."""

_RELEASE = str(Label("//tools:release"))

COPTS = [
    "-std=c17",
    "-Wall",
    "-Wextra",
    "-Werror",
    "-fvisibility=hidden",
] + select({
    _RELEASE: ["-flto=auto"],
    "//conditions:default": [],
})

LINKOPTS = select({
    _RELEASE: ["-flto=auto"],
    "//conditions:default": [],
})

def hlslc_library(name, users, deps = [], exclude = [], linkopts = []):
    """One folder, with its subfolders that are no packages, as a library.

    Args:
      name: the folder's name.
      users: the folders that may use it, besides the tests and the benchmark.
      deps: the libraries that it uses.
      exclude: files of the folder that are no part of it.
      linkopts: the system's libraries that it needs.
    """
    native.cc_library(
        name = name,
        srcs = native.glob(["**/*.c"], exclude = exclude),
        hdrs = native.glob(["**/*.h"], exclude = exclude),
        textual_hdrs = native.glob(["**/*.def"], allow_empty = True),
        copts = COPTS,
        linkopts = linkopts + LINKOPTS,
        linkstatic = True,
        visibility = ["//%s:__pkg__" % user for user in users] + ["//bench:__pkg__", "//tests:__subpackages__"],
        deps = deps,
    )

def hlslc_program(name, srcs, deps):
    """A program. Its release build is static: loading libraries would take longer than most compilations do."""
    native.cc_binary(
        name = name,
        srcs = srcs,
        copts = COPTS,
        linkopts = select({
            _RELEASE: ["-static"],
            "//conditions:default": [],
        }),
        deps = deps,
    )
