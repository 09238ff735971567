"""Rules that compile HLSL. An action reads only the files that its target declares, so it can be cached and run remotely."""

HlslInfo = provider(
    doc = "What a shader gets from the libraries that it depends on.",
    fields = ["headers", "include_folders", "defines"],
)

def _collect(context):
    libraries = [dependency[HlslInfo] for dependency in context.attr.deps]
    package = "/".join([part for part in [context.label.workspace_root, context.label.package] if part]) or "."

    # A generated header lies under the output folder.
    folders = [root + package + "/" + folder for folder in context.attr.includes for root in ["", context.bin_dir.path + "/"]]
    return HlslInfo(
        headers = depset(context.files.hdrs, transitive = [library.headers for library in libraries]),
        include_folders = depset(folders, transitive = [library.include_folders for library in libraries], order = "preorder"),
        defines = depset(context.attr.defines, transitive = [library.defines for library in libraries]),
    )

_LIBRARY_ATTRIBUTES = {
    "hdrs": attr.label_list(allow_files = True, doc = "Files that may be included."),
    "includes": attr.string_list(doc = "Folders for -I, relative to the package."),
    "defines": attr.string_list(doc = "NAME or NAME=VALUE."),
    "deps": attr.label_list(providers = [HlslInfo], doc = "Libraries whose headers, folders and macros apply too."),
}

_COMPILER = attr.label(default = "//:hlslc", executable = True, cfg = "exec", allow_files = True)

def _library(context):
    return [_collect(context), DefaultInfo(files = depset(context.files.hdrs))]

hlsl_library = rule(implementation = _library, attrs = _LIBRARY_ATTRIBUTES, doc = "Headers that shaders share.")

def _permutations(matrix):
    """Every choice of one value for each macro, as lists of (name, value)."""
    choices = [[]]
    for name, values in matrix.items():
        if not values:
            fail("the macro %s has no values" % name)
        choices = [choice + [(name, value)] for choice in choices for value in values]
    return choices

def _compile(context, library, permutation):
    name = context.label.name + "".join([".%s_%s" % pair for pair in permutation])
    module = context.actions.declare_file(name + ".spv")
    reflection = [context.actions.declare_file(name + ".json")] if context.attr.reflect else []
    arguments = context.actions.args()
    arguments.add_all(["-T", context.attr.profile, "-E", context.attr.entry_point] + context.attr.flags)
    arguments.add_all(library.include_folders, before_each = "-I")
    arguments.add_all(library.defines, before_each = "-D")
    arguments.add_all(["-D%s=%s" % pair for pair in permutation if pair[1] != "-"])
    arguments.add_all([context.file.src, "-Fo", module])
    arguments.add_all(reflection, format_each = "--reflect=%s")
    context.actions.run(
        executable = context.executable.compiler,
        arguments = [arguments],
        inputs = depset([context.file.src], transitive = [library.headers]),
        outputs = [module] + reflection,
        mnemonic = "HlslCompile",
        progress_message = "Compiling " + module.short_path,
    )
    return [module] + reflection

def _shader(context):
    library = _collect(context)
    outputs = []
    for permutation in _permutations(context.attr.permutations):
        outputs += _compile(context, library, permutation)
    return [DefaultInfo(files = depset(outputs), runfiles = context.runfiles(outputs))]

hlsl_shader = rule(
    implementation = _shader,
    attrs = dict(
        _LIBRARY_ATTRIBUTES,
        src = attr.label(mandatory = True, allow_single_file = True),
        profile = attr.string(mandatory = True, doc = "As in -T."),
        entry_point = attr.string(default = "main"),
        flags = attr.string_list(doc = "More of hlslc's flags."),
        permutations = attr.string_list_dict(doc = "The values of each macro; - leaves it undefined."),
        reflect = attr.bool(doc = "Write a .json file of reflection beside each module."),
        compiler = _COMPILER,
    ),
    doc = "One module, NAME.spv, or one for each permutation, NAME.MACRO_VALUE.spv.",
)

def _pack(context):
    pack = context.actions.declare_file(context.label.name + ".spvpack")
    flags = context.actions.args()
    flags.add(pack, format = "--pack=%s")
    flags.add_all([file.root.path or "." for file in context.files.shaders], format_each = "--pack-root=%s", uniquify = True)
    if context.attr.max_size:
        flags.add(context.attr.max_size, format = "--max-size=%s")
    modules = context.actions.args()
    modules.add_all(context.files.shaders)
    modules.use_param_file("@%s", use_always = True)
    context.actions.run(
        executable = context.executable.compiler,
        arguments = [flags, modules],
        inputs = context.files.shaders,
        outputs = [pack],
        mnemonic = "HlslPack",
        progress_message = "Packing " + pack.short_path,
    )
    return [DefaultInfo(files = depset([pack]), runfiles = context.runfiles([pack]))]

hlsl_pack = rule(
    implementation = _pack,
    attrs = {
        "shaders": attr.label_list(mandatory = True, allow_files = [".spv", ".json"], doc = "Modules, or targets that make them."),
        "max_size": attr.int(doc = "The build fails if the pack has more bytes."),
        "compiler": _COMPILER,
    },
    doc = "NAME.spvpack, which holds each module and its reflection as PACKAGE/FILE.",
)
