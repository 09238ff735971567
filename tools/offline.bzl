"""Stands in for the repositories that Bazel would download although C needs nothing from them."""

def _write_files(context):
    for path, text in context.attr.files.items():
        context.file(path, text, executable = False)

_generated_repository = repository_rule(implementation = _write_files, attrs = {"files": attr.string_dict()})

def _forward_to_native(rules):
    return "".join(["def %s(**attributes):\n    native.%s(**attributes)\n" % (rule, rule) for rule in rules])

# buildifier: disable=unnamed-macro
def offline_repositories():
    """Call this in WORKSPACE to build without a network."""
    _generated_repository(name = "rules_cc", files = {
        "cc/BUILD": "",
        "cc/defs.bzl": _forward_to_native(["cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"]),
    })
    _generated_repository(name = "rules_java", files = {
        "java/BUILD": "",
        "java/defs.bzl": _forward_to_native(["java_binary", "java_import", "java_library", "java_runtime", "java_toolchain"]),
    })
    _generated_repository(name = "remote_coverage_tools", files = {
        "BUILD": "".join([
            'filegroup(name = "%s", visibility = ["//visibility:public"])\n' % name
            for name in ["coverage_report_generator", "lcov_merger"]
        ]),
    })
