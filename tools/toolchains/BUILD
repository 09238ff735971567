load(":cross.bzl", "cross_toolchains")

package(default_visibility = ["//:__subpackages__"])

# A row and a line of .bazelrc make a target. tools/setup-target installs the compilers.
cross_toolchains(
    name = "cross",
    targets = {
        "arm64": dict(
            compile_flags = ["-fno-canonical-system-headers"],
            cpu = "aarch64",
            include_folders = [
                "/usr/aarch64-linux-gnu/include",
                "/usr/include",
                "/usr/lib/gcc-cross/aarch64-linux-gnu",
            ],
            os = "linux",
            tool_prefix = "/usr/bin/aarch64-linux-gnu-",
            toolchain_features = ["supports_pic"],
        ),
        "macos": dict(
            compiler = "clang",
            cpu = "aarch64",
            extensions = {
                "alwayslink_static_library": ".lo.lib",  # zig would take a .lo for an object
                "dynamic_library": ".dylib",
            },
            include_folders = ["/"],  # zig's are wherever it is installed
            link_flags = ["-Ltools/toolchains/zig"],
            os = "osx",
            release_link_flags = ["-s"],
            tool_prefix = "zig/",
        ),
        "windows": dict(
            compile_flags = [
                "-D_UCRT",
                "-D__USE_MINGW_SETJMP_NON_SEH",  # our longjmp has nothing to unwind
                "-mno-ms-bitfields",  # the trees pack bit-fields of several types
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
            # The default libraries would add a second C runtime, with a heap of its own, and DLLs of gcc's. The
            # Universal CRT comes before MinGW's supplement, whose fma rounds twice.
            link_flags = [
                "-static",
                "-nodefaultlibs",
                "-Wl,--undefined=__intrinsic_setjmp,--defsym=_setjmp=__intrinsic_setjmp",  # as winpthread knows it
                "-Wl,--start-group,-lmingw32,-lucrt,-lmingwex,-lwinpthread,-lgcc,-lgcc_eh,-lkernel32,--end-group",
                "-Wl,--stack,8388608",
                "-Wl,--no-insert-timestamp",
            ],
            os = "windows",
            tool_prefix = "/usr/bin/x86_64-w64-mingw32-",
        ),
    },
)
