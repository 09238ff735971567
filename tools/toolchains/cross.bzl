"""C toolchains for other systems, from compilers that are installed on this one."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "artifact_name_pattern", "feature", "flag_group", "flag_set", "tool_path")
load("@rules_cc//cc:defs.bzl", "CcToolchainConfigInfo", "cc_common", "cc_toolchain")

_TOOLS = ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]
_COMPILING = ["c-compile"]
_LINKING = ["c++-link-dynamic-library", "c++-link-executable", "c++-link-nodeps-dynamic-library"]
_FILE_GROUPS = ["all_files", "ar_files", "compiler_files", "dwp_files", "linker_files", "objcopy_files", "strip_files"]

def _flags(name, actions, flags, enabled = True):
    flag_sets = [flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])] if flags else []
    return feature(name = name, enabled = enabled, flag_sets = flag_sets)

def _configure(context):
    row = context.attr
    is_release = context.var["COMPILATION_MODE"] == "opt"
    return cc_common.create_cc_toolchain_config_info(
        ctx = context,
        toolchain_identifier = context.label.name,
        host_system_name = "local",
        target_system_name = row.os,
        target_cpu = row.cpu,
        target_libc = row.os,
        compiler = row.compiler,
        abi_version = row.os,
        abi_libc_version = row.os,
        tool_paths = [tool_path(name = tool, path = row.tool_prefix + tool) for tool in _TOOLS],
        cxx_builtin_include_directories = row.include_folders,
        artifact_name_patterns = [
            artifact_name_pattern(category_name = kind, prefix = "", extension = extension)
            for kind, extension in row.extensions.items()
        ],
        features = [
            # Bazel puts a feature of this name before the flags of the targets and of the command line.
            _flags("default_compile_flags", _COMPILING, row.compile_flags),
            _flags("opt", _COMPILING, ["-O2", "-DNDEBUG"], enabled = False),
            _flags("dbg", _COMPILING, ["-g"], enabled = False),
            _flags("system_libraries", _LINKING, row.link_flags + (row.release_link_flags if is_release else [])),
        ] + [feature(name = name, enabled = True) for name in row.toolchain_features],
    )

_configuration = rule(
    implementation = _configure,
    attrs = {
        "os": attr.string(doc = "As in @platforms//os."),
        "cpu": attr.string(doc = "As in @platforms//cpu."),
        "compiler": attr.string(default = "gcc"),
        "toolchain_features": attr.string_list(doc = "Of those that Bazel knows by name."),
        "tool_prefix": attr.string(doc = "What comes before gcc, ar and so on."),
        "include_folders": attr.string_list(doc = "Where the compiler finds its own headers."),
        "extensions": attr.string_dict(doc = "Of the kinds of file that are named otherwise than on Linux."),
        "compile_flags": attr.string_list(),
        "link_flags": attr.string_list(doc = "They follow the objects."),
        "release_link_flags": attr.string_list(),
    },
    provides = [CcToolchainConfigInfo],
)

def cross_toolchains(name, targets):
    """For each target, a platform of its name and the toolchain NAME_toolchain.

    Args:
      name: of the group of the tools' files, which holds only the scripts around zig.
      targets: by name, the attributes of _configuration.
    """
    native.filegroup(name = name, srcs = native.glob(["zig/*"]))
    for target, row in targets.items():
        constraints = ["@platforms//os:" + row["os"], "@platforms//cpu:" + row["cpu"]]
        native.platform(name = target, constraint_values = constraints)
        _configuration(name = target + "_configuration", **row)
        cc_toolchain(
            name = target + "_tools",
            toolchain_config = target + "_configuration",
            **{group: name for group in _FILE_GROUPS}
        )
        native.toolchain(
            name = target + "_toolchain",
            target_compatible_with = constraints,
            toolchain = target + "_tools",
            toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        )
