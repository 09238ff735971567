load(":cross.bzl", "cross_toolchains")

# A row and a few lines of .bazelrc make a target. Paths are those of Debian's packages.
cross_toolchains(
    name = "cross",
    targets = {
        "windows": dict(
            compile_flags = [
                "-D_UCRT",
                "-Wno-format",  # MinGW checks by Microsoft's old rules, although the Universal CRT prints by C's
                "-fno-canonical-system-headers",
            ],
            cpu = "x86_64",
            extensions = {
                "dynamic_library": ".dll",
                "executable": ".exe",
            },
            include_folders = [
                "/usr/lib/gcc/x86_64-w64-mingw32",
                "/usr/share/mingw-w64/include",
                "/usr/x86_64-w64-mingw32/include",
            ],
            # The default libraries would add a second C runtime, with a heap of its own, and a DLL of gcc's.
            link_flags = [
                "-nodefaultlibs",
                "-Wl,--start-group,-lmingw32,-lmingwex,-lgcc,-lucrt,-lkernel32,--end-group",
            ],
            os = "windows",
            tool_prefix = "/usr/bin/x86_64-w64-mingw32-",
        ),
    },
)
