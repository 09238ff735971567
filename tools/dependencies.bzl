"""Finds SPIRV-Headers and SPIRV-Tools with pkg-config. Set PKG_CONFIG_PATH to use other ones than the system's."""

_BUILD = """
load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "headers",
    hdrs = glob(["include/spirv/**/*.h"]),
    includes = ["include"],
)

cc_library(
    name = "tools_header",
    hdrs = ["include/spirv-tools/libspirv.h"],
    includes = ["include"],
)

cc_library(
    name = "tools",
    linkopts = {linkopts},
    deps = [":tools_header"],
)
"""

def _package_variable(context, package, variable):
    result = context.execute(["pkg-config", "--variable=" + variable, package])
    if result.return_code != 0:
        fail("pkg-config does not find %s; tools/setup installs it.\n%s" % (package, result.stderr))
    return result.stdout.strip()

def _create_repository(context):
    context.symlink(_package_variable(context, "SPIRV-Headers", "includedir") + "/spirv", "include/spirv")
    context.symlink(_package_variable(context, "SPIRV-Tools", "includedir") + "/spirv-tools", "include/spirv-tools")
    folder = _package_variable(context, "SPIRV-Tools", "libdir")
    is_static = context.path(folder + "/libSPIRV-Tools.a").exists
    search = ["-L" + folder] + ([] if is_static else ["-Wl,-rpath," + folder])
    context.file("BUILD", _BUILD.format(linkopts = search + ["-lSPIRV-Tools", "-lstdc++", "-lm"]))
    context.file("linking.bzl", "HAS_STATIC_TOOLS = %s\n" % is_static)

spirv_repository = repository_rule(implementation = _create_repository, environ = ["PKG_CONFIG_PATH"], local = True)

# buildifier: disable=unnamed-macro
def hlslc_dependencies():
    """Call this in the WORKSPACE of whatever builds hlslc."""
    spirv_repository(name = "spirv")
