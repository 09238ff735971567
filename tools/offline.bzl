"""Stands in for the repositories that Bazel would download although C needs nothing from them."""

def _write_files(context):
    for path, text in context.attr.files.items():
        context.file(path, text, executable = False)

_generated_repository = repository_rule(implementation = _write_files, attrs = {"files": attr.string_dict()})

def _forward_to_native(rules):
    return "".join(["def %s(**attributes):\n    native.%s(**attributes)\n" % (rule, rule) for rule in rules])

_TOOLCHAIN_PARTS = ["artifact_name_pattern", "feature", "flag_group", "flag_set", "tool_path"]

def _forward_to_bazel_tools(file, names):
    aliases = ", ".join(['_%s = "%s"' % (name, name) for name in names])
    return 'load("@bazel_tools//tools/%s", %s)\n' % (file, aliases) + "".join(["%s = _%s\n" % (name, name) for name in names])

# buildifier: disable=unnamed-macro
def offline_repositories():
    """Call this in WORKSPACE to build without a network."""
    _generated_repository(name = "rules_cc", files = {
        "cc/BUILD": "",
        "cc/cc_toolchain_config_lib.bzl": _forward_to_bazel_tools("cpp:cc_toolchain_config_lib.bzl", _TOOLCHAIN_PARTS),
        "cc/builtins.bzl": "BUILTINS = cc_common, CcToolchainConfigInfo\n",
        "cc/defs.bzl": 'load(":builtins.bzl", "BUILTINS")\ncc_common, CcToolchainConfigInfo = BUILTINS\n' +
                       _forward_to_native(["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]),
    })
    _generated_repository(name = "rules_java", files = {
        "java/BUILD": "",
        "java/defs.bzl": _forward_to_native(["java_binary", "java_import", "java_library", "java_runtime", "java_toolchain"]),
    })

    # With coverage on, each test needs one file from these, which tools/coverage never runs.
    _generated_repository(name = "remote_coverage_tools", files = {
        "BUILD": "".join([
            'filegroup(name = "%s", srcs = ["BUILD"], visibility = ["//visibility:public"])\n' % name
            for name in ["coverage_report_generator", "lcov_merger"]
        ]),
    })
