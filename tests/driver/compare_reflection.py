#!/usr/bin/env python3
"""compare_reflection.py MANIFEST: holds --reflect at -Os to SPIRV-Cross's reflection of the -O3 module.

The manifest has one command line for each shader, with paths relative to itself. Prints each difference, then a count.
"""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# What is true of each thing, by its path, such as "uniform_buffer 0.2 type.Frame/lights/power".
Facts = dict[str, dict[str, Any]]

KINDS = {
    "ubos": "uniform_buffer",
    "ssbos": "storage_buffer",
    "textures": "combined_image_sampler",
    "separate_images": "sampled_image",
    "separate_samplers": "sampler",
    "images": "storage_image",
    "subpass_inputs": "input_attachment",
    "acceleration_structures": "acceleration_structure",
}
TEXEL_BUFFERS = {"sampled_image": "uniform_texel_buffer", "storage_image": "storage_texel_buffer"}
PREFIXES = {"": "float", "i": "int", "u": "uint", "d": "double", "b": "bool", "f16": "half", "i16": "int16_t"}
PREFIXES |= {"u16": "uint16_t", "i64": "int64_t", "u64": "uint64_t"}


def hlsl_type(glsl: str) -> str:
    if match := re.fullmatch(r"(\w*)vec(\d)", glsl):
        return PREFIXES[match[1]] + match[2]
    if match := re.fullmatch(r"(\w*)mat(\d)(?:x(\d))?", glsl):
        return f"{PREFIXES[match[1]]}{match[2]}x{match[3] or match[2]}"
    return "struct" if glsl.startswith("_") else glsl.replace("float16_t", "half")


def their_members(path: str, type_id: str, types: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for member in types[type_id]["members"]:
        inner = f"{path}/{re.sub(r'^_m[0-9]+$', '', member['name'])}"
        facts = {"type": hlsl_type(member["type"]), "lengths": member.get("array", [])[::-1]}
        facts |= {key: member[key] for key in ("offset", "array_stride", "matrix_stride") if key in member}
        if "matrix_stride" in member:
            facts["matrix_order"] = "column_major" if member.get("row_major") else "row_major"
        yield inner, facts
        if facts["type"] == "struct":
            yield from their_members(inner, member["type"], types)


def their_facts(reflection: Any) -> Facts:
    facts: Facts = {}
    types = reflection.get("types", {})
    for entry in reflection["entryPoints"]:
        facts[f"entry {entry['name']}"] = {key: entry[key] for key in ["workgroup_size"] if key in entry}
    for direction in ("inputs", "outputs"):
        for variable in reflection.get(direction, []):
            facts[f"{direction} {variable['name']}"] = {
                "type": hlsl_type(variable["type"]),
                "lengths": variable.get("array", [])[::-1],
                "location": variable["location"],
            }
    for group, kind in KINDS.items():
        for resource in reflection.get(group, []):
            name = types[resource["type"]]["name"] if group in ("ubos", "ssbos") else resource["name"]
            exact_kind = TEXEL_BUFFERS[kind] if resource["type"].endswith("Buffer") else kind
            path = f"{exact_kind} {resource['set']}.{resource['binding']} {name}"
            facts[path] = {"count": resource.get("array", [1])[0]}
            if group == "ssbos":
                facts[path]["read_only"] = resource.get("readonly", False)
            if group in ("ubos", "ssbos"):
                facts.update(their_members(path, resource["type"], types))
    for block in reflection.get("push_constants", []):
        facts[f"push_constants {block['name']}"] = {}
        facts.update(their_members(f"push_constants {block['name']}", block["type"], types))
    for constant in reflection.get("specialization_constants", []):
        facts[f"constant {constant['id']}"] = {"name": constant["name"]}
    return facts


def flatten(path: str, item: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    dimensions = item.get("array", [])
    facts = item | {"lengths": [dimension["length"] for dimension in dimensions]}
    facts["array_stride"] = dimensions[0].get("stride") if dimensions else None
    if "type" in item:  # SPIR-V keeps a bool in memory as an integer
        facts["type"] = item["type"].replace("bool", "uint")
    yield path, facts
    for member in item.get("members", []):
        yield from flatten(f"{path}/{member['name']}", member)


def our_facts(reflection: Any) -> Facts:
    items = {f"constant {constant['id']}": constant for constant in reflection["specialization_constants"]}
    items |= {f"push_constants {block['name']}": block for block in reflection["push_constants"]}
    for entry in reflection["entry_points"]:
        items[f"entry {entry['name']}"] = entry
        for direction in ("inputs", "outputs"):
            items |= {f"{direction} {item['name']}": item for item in entry[direction] if "location" in item}
    for item in sorted(reflection["bindings"], key=lambda item: item["used"]):  # of two aliases, the used one
        items[f"{item['kind']} {item['set']}.{item['binding']} {item.get('type_name', item['name'])}"] = item
    return {inner: facts for path, item in items.items() for inner, facts in flatten(path, item)}


def compare(arguments: list[str], folder: Path) -> Iterator[str]:
    def compile_with(*flags: str) -> bytes:
        return subprocess.check_output(["hlslc", *arguments, "-Vd", "-no-warnings", *flags], cwd=folder)

    def compile_and_reflect(level: str) -> tuple[bytes, Facts]:
        module, start, rest = compile_with(level, "-Fo", "-", "--reflect=-").rpartition(b'{\n  "version"')
        return module, our_facts(json.loads(start + rest))

    small_module, ours = compile_and_reflect("-Os")
    full_module, ours_in_full = compile_and_reflect("-O3")
    if small_module != compile_with("-Os", "-Fo", "-"):
        yield "--reflect changes the module"
    theirs = their_facts(json.loads(subprocess.check_output(["spirv-cross", "-", "--reflect"], input=full_module)))
    # Of a library, SPIRV-Cross lists only what the first entry point uses.
    lists_all = sum("stage" in facts for facts in ours.values()) == 1
    for path, facts in theirs.items():
        for key, value in facts.items():
            if ours.get(path, {}).get(key) != value:
                yield f"{path}: {key} is {ours.get(path, {}).get(key)}, and {value} in the module"
    for path, facts in ours.items():
        if facts.get("used") and path not in theirs and lists_all:
            yield f"{path}: used, but not in the module"
        # At -O3 buffers stay as they are declared, so no access has to be traced back to its member.
        if not facts.get("used") and ours_in_full[path].get("used"):
            yield f"{path}: used only at -O3"


def main(manifest: Path) -> int:
    lines = [line for line in manifest.read_text().splitlines() if not line.startswith("#")]
    differences = [f"{line}: {found}" for line in lines for found in compare(shlex.split(line), manifest.parent)]
    print(*differences, f"{len(lines)} shaders, {len(differences)} differences", sep="\n")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
