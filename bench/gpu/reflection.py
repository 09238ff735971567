"""What a module asks of its pipeline. This reads the module itself, since a peer's bindings need not be ours."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from bench.spirv import Instruction, Op, instructions_of, text_of, with_instructions

UNBOUNDED_COUNT = 256  # stands for the length of an array that has none
BUFFER_DIMENSION, SUBPASS_DIMENSION = 5, 6


class Storage(IntEnum):
    INPUT = 1
    OUTPUT = 3
    STORAGE_BUFFER = 12


class Decoration(IntEnum):
    BUFFER_BLOCK = 3
    LOCATION = 30
    BINDING = 33
    DESCRIPTOR_SET = 34
    INPUT_ATTACHMENT_INDEX = 43
    PER_VERTEX = 5285


class DescriptorType(IntEnum):
    SAMPLER = 0
    COMBINED_IMAGE_SAMPLER = 1
    SAMPLED_IMAGE = 2
    STORAGE_IMAGE = 3
    UNIFORM_TEXEL_BUFFER = 4
    STORAGE_TEXEL_BUFFER = 5
    UNIFORM_BUFFER = 6
    STORAGE_BUFFER = 7
    INPUT_ATTACHMENT = 10
    ACCELERATION_STRUCTURE = 1000150000


OPAQUE_DESCRIPTORS: dict[int, DescriptorType] = {
    Op.TYPE_SAMPLER: DescriptorType.SAMPLER,
    Op.TYPE_ACCELERATION_STRUCTURE: DescriptorType.ACCELERATION_STRUCTURE,
}


class Descriptor(NamedTuple):
    set: int
    binding: int
    type: DescriptorType


class Numbers(NamedTuple):
    """The type at one location."""

    kind: str  # "uint", "int" or "float"
    bits: int
    lanes: int


@dataclass
class Interface:
    entry_point: str = ""
    extensions: list[str] = field(default_factory=list)
    descriptors: dict[int, Descriptor] = field(default_factory=dict)  # by variable
    counts: dict[int, int] = field(default_factory=dict)  # likewise
    inputs: dict[int, Numbers] = field(default_factory=dict)  # by location
    outputs: dict[int, Numbers] = field(default_factory=dict)
    subpass_inputs: dict[int, Numbers] = field(default_factory=dict)  # by index


class Declarations:
    """A module's types, constants and decorations, by id."""

    def __init__(self, instructions: list[Instruction]) -> None:
        self.types = {each.operands[0]: each for each in instructions if Op.TYPE_INT <= each.opcode <= Op.TYPE_POINTER}
        self.types |= {each.operands[0]: each for each in instructions if each.opcode == Op.TYPE_ACCELERATION_STRUCTURE}
        self.constants = {words[1]: words[2] for op, words in instructions if op in (Op.CONSTANT, Op.SPEC_CONSTANT)}
        self.decorations = {(words[0], words[1]): words[2:] for op, words in instructions if op == Op.DECORATE}

    def without_arrays(self, type_id: int) -> tuple[int, int]:
        """The innermost element, and how many there are."""
        opcode, operands = self.types[type_id]
        if opcode not in (Op.TYPE_ARRAY, Op.TYPE_RUNTIME_ARRAY):
            return type_id, 1
        element, count = self.without_arrays(operands[1])
        length = self.constants.get(operands[2]) if opcode == Op.TYPE_ARRAY else None
        return element, count * (length or UNBOUNDED_COUNT)

    def descriptor_type(self, type_id: int, storage: int) -> DescriptorType:
        opcode, operands = self.types[type_id]
        if opcode in OPAQUE_DESCRIPTORS:
            return OPAQUE_DESCRIPTORS[opcode]
        if opcode == Op.TYPE_SAMPLED_IMAGE:
            image = self.descriptor_type(operands[1], storage)
            return DescriptorType.COMBINED_IMAGE_SAMPLER if image == DescriptorType.SAMPLED_IMAGE else image
        if opcode != Op.TYPE_IMAGE:
            is_storage = storage == Storage.STORAGE_BUFFER or (type_id, Decoration.BUFFER_BLOCK) in self.decorations
            return DescriptorType.STORAGE_BUFFER if is_storage else DescriptorType.UNIFORM_BUFFER
        dimension, is_sampled = operands[2], operands[6] == 1
        if dimension == SUBPASS_DIMENSION:
            return DescriptorType.INPUT_ATTACHMENT
        if dimension == BUFFER_DIMENSION:
            return DescriptorType.UNIFORM_TEXEL_BUFFER if is_sampled else DescriptorType.STORAGE_TEXEL_BUFFER
        return DescriptorType.SAMPLED_IMAGE if is_sampled else DescriptorType.STORAGE_IMAGE

    def leaves(self, type_id: int) -> list[Numbers]:
        """The scalars and vectors of a type, in the order of their locations."""
        type_id, count = self.without_arrays(type_id)
        opcode, operands = self.types[type_id]
        match opcode:
            case Op.TYPE_FLOAT:
                leaves = [Numbers("float", operands[1], 1)]
            case Op.TYPE_INT:
                leaves = [Numbers("int" if operands[2] else "uint", operands[1], 1)]
            case Op.TYPE_VECTOR:
                leaves = [self.leaves(operands[1])[0]._replace(lanes=operands[2])]
            case Op.TYPE_MATRIX:
                leaves = self.leaves(operands[1]) * operands[2]
            case Op.TYPE_STRUCT:
                leaves = [leaf for member in operands[1:] for leaf in self.leaves(member)]
            case _:  # an image's texel, or a pointer
                leaves = self.leaves(operands[1]) if opcode == Op.TYPE_IMAGE else [Numbers("uint", 64, 1)]
        return leaves * count


def place(leaves: list[Numbers], location: int, by_location: dict[int, Numbers]) -> None:
    for leaf in leaves:
        by_location[location] = leaf
        location += 2 if leaf.bits * leaf.lanes > 128 else 1


def add_variable(interface: Interface, declared: Declarations, pointer: int, variable: int, storage: int) -> None:
    type_id = declared.types[pointer].operands[2]
    if binding := declared.decorations.get((variable, Decoration.BINDING)):
        [set_number] = declared.decorations[variable, Decoration.DESCRIPTOR_SET]
        element, interface.counts[variable] = declared.without_arrays(type_id)
        interface.descriptors[variable] = Descriptor(set_number, binding[0], declared.descriptor_type(element, storage))
    if index := declared.decorations.get((variable, Decoration.INPUT_ATTACHMENT_INDEX)):
        place(declared.leaves(type_id), index[0], interface.subpass_inputs)
    location = declared.decorations.get((variable, Decoration.LOCATION))
    if location and storage in (Storage.INPUT, Storage.OUTPUT):
        if (variable, Decoration.PER_VERTEX) in declared.decorations:
            type_id = declared.types[type_id].operands[1]
        place(
            declared.leaves(type_id), location[0], interface.inputs if storage == Storage.INPUT else interface.outputs
        )


def interface_of(module: bytes) -> Interface:
    instructions = instructions_of(module)
    interface, declared = Interface(), Declarations(instructions)
    for opcode, operands in instructions:
        if opcode == Op.ENTRY_POINT:
            interface.entry_point = text_of(operands[2:])
        elif opcode == Op.EXTENSION:
            interface.extensions.append(text_of(operands))
        elif opcode == Op.VARIABLE:
            add_variable(interface, declared, *operands[:3])
    return interface


def rebound(module: bytes, descriptors: Mapping[int, Descriptor]) -> bytes:
    """The module with other sets and bindings for its variables."""
    numbers: dict[tuple[int, ...], int] = {}
    for variable, descriptor in descriptors.items():
        numbers[variable, Decoration.DESCRIPTOR_SET] = descriptor.set
        numbers[variable, Decoration.BINDING] = descriptor.binding

    def rewritten(instruction: Instruction) -> Instruction:
        key = instruction.operands[:2]
        is_binding = instruction.opcode == Op.DECORATE and key in numbers
        return Instruction(Op.DECORATE, (*key, numbers[key])) if is_binding else instruction

    return with_instructions(module, map(rewritten, instructions_of(module)))
