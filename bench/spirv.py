"""Reads and writes the instructions of a valid SPIR-V module."""

import struct
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

HEADER_WORDS = 5


class Op(IntEnum):
    SOURCE_CONTINUED = 2
    SOURCE = 3
    SOURCE_EXTENSION = 4
    NAME = 5
    MEMBER_NAME = 6
    STRING = 7
    LINE = 8
    EXTENSION = 10
    ENTRY_POINT = 15
    TYPE_INT = 21
    TYPE_FLOAT = 22
    TYPE_VECTOR = 23
    TYPE_MATRIX = 24
    TYPE_IMAGE = 25
    TYPE_SAMPLER = 26
    TYPE_SAMPLED_IMAGE = 27
    TYPE_ARRAY = 28
    TYPE_RUNTIME_ARRAY = 29
    TYPE_STRUCT = 30
    TYPE_POINTER = 32
    CONSTANT = 43
    SPEC_CONSTANT = 50
    VARIABLE = 59
    DECORATE = 71
    NO_LINE = 317
    MODULE_PROCESSED = 330
    TYPE_ACCELERATION_STRUCTURE = 5341


SOURCE_OPCODES = {Op.SOURCE_CONTINUED, Op.SOURCE, Op.SOURCE_EXTENSION, Op.LINE, Op.NO_LINE, Op.MODULE_PROCESSED}


class Instruction(NamedTuple):
    opcode: int
    operands: tuple[int, ...]


def instructions_of(module: bytes) -> list[Instruction]:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    instructions, start = [], HEADER_WORDS
    while start < len(words):
        end = start + (words[start] >> 16)
        instructions.append(Instruction(words[start] & 0xFFFF, words[start + 1 : end]))
        start = end
    return instructions


def text_of(words: tuple[int, ...]) -> str:
    """The string that the words start with."""
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0].decode()


def with_instructions(module: bytes, instructions: Iterable[Instruction]) -> bytes:
    words = [word for opcode, operands in instructions for word in ((len(operands) + 1) << 16 | opcode, *operands)]
    return module[: 4 * HEADER_WORDS] + struct.pack(f"<{len(words)}I", *words)


def without_sources(module: bytes) -> bytes:
    """Drops paths, text and line numbers. A string that is no path stays, since printf needs its format."""
    instructions = instructions_of(module)
    paths = {operands[0] for opcode, operands in instructions if opcode == Op.LINE}
    paths |= {operands[2] for opcode, operands in instructions if opcode == Op.SOURCE and len(operands) > 2}
    kept = [each for each in instructions if each.opcode != Op.STRING or each.operands[0] not in paths]
    return with_instructions(module, (each for each in kept if each.opcode not in SOURCE_OPCODES))


def without_names(module: bytes) -> bytes:
    names = (Op.NAME, Op.MEMBER_NAME)
    return with_instructions(module, (each for each in instructions_of(module) if each.opcode not in names))
