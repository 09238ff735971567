"""step.py CAPTURE LEVEL: steps through the second thread of a dispatch, and checks the remarks of shader.hlsl."""

import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import renderdoc  # type: ignore[import-not-found]


class Stop(NamedTuple):
    line: int
    function: str
    shown: dict[str, str]


def find(registers: dict[str, Any], path: str) -> Any:
    """A register or a part of one, such as `_12.hits[1]`; None if RenderDoc has dropped it."""
    first, *steps = re.findall(r"\[\d+\]|[^.\[]+", path)
    found = registers.get(first)
    for step in steps:
        found = found and next(member for member in found.members if member.name == step)
    return found


def lane_text(register: Any, lane: int, kind: Any) -> str:
    value = register.value
    lanes = {renderdoc.VarType.Float: value.f32v, renderdoc.VarType.SInt: value.s32v}.get(kind, value.u32v)
    return f"{lanes[lane]:g}"


def parts_of(name: str, register: Any) -> Iterator[tuple[str, str]]:
    for member in register.members:
        yield from parts_of(name + ("" if member.name.startswith("[") else ".") + member.name, member)
    if not register.members:
        yield name, ",".join(lane_text(register, lane, register.type) for lane in range(register.columns))


def show(variable: Any, registers: dict[str, Any]) -> Iterator[tuple[str, str]]:
    lanes = [(find(registers, lane.name), lane.component) for lane in variable.variables]
    if not lanes or any(register is None for register, _ in lanes):
        return
    if lanes[0][0].members:
        yield from parts_of(variable.name, lanes[0][0])
    else:
        yield variable.name, ",".join(lane_text(register, lane, variable.type) for register, lane in lanes)


def step(controller: Any) -> Iterator[Stop]:
    trace = controller.DebugThread((0, 0, 0), (1, 0, 0))
    places = {place.instruction: place for place in trace.instInfo}
    registers: dict[str, Any] = {}
    while states := controller.ContinueDebug(trace.debugger):
        for state in states:
            for change in state.changes:
                registers[change.after.name or change.before.name] = change.after if change.after.name else None
            place = places[max(number for number in places if number <= state.nextInstruction)]
            if place.lineInfo.fileIndex >= 0:
                variables = [*trace.sourceVars, *place.sourceVars]
                shown = {name: text for variable in variables for name, text in show(variable, registers)}
                yield Stop(place.lineInfo.lineStart, state.callstack[-1], shown)
    controller.FreeTrace(trace)


def find_faults(source: str, stops: list[Stop], is_optimized: bool) -> Iterator[str]:
    remarks = [(number, line.partition("// @")[2].split()) for number, line in enumerate(source.splitlines(), 1)]
    if not any(words for _, words in remarks):
        yield "the source is missing"
    for number, (function, *facts) in (remark for remark in remarks if remark[1]):
        here = [stop for stop in stops if stop.line == number]
        if any(stop.function != function for stop in here):
            yield f"line {number} is shown in {sorted({stop.function for stop in here})}"
        for fact in facts:
            name, wanted = fact.lstrip("!").split("=")
            shown = {stop.shown[name] for stop in here if name in stop.shown}
            if shown != {wanted} and (shown or fact.startswith("!") or not is_optimized):
                yield f"line {number}: {name} is shown as {sorted(shown)}, and not as {wanted}"


def main(path: str, level: str) -> int:
    renderdoc.InitialiseReplay(renderdoc.GlobalEnvironment(), [])
    capture = renderdoc.OpenCaptureFile()
    capture.OpenFile(path, "", None)
    _, controller = capture.OpenCapture(renderdoc.ReplayOptions(), None)
    dispatch = next(action for action in controller.GetRootActions() if action.flags & renderdoc.ActionFlags.Dispatch)
    controller.SetFrameEvent(dispatch.eventId, True)
    reflection = controller.GetPipelineState().GetShaderReflection(renderdoc.ShaderStage.Compute)
    stops = list(step(controller))
    faults = list(find_faults(reflection.debugInfo.files[0].contents, stops, level != "0"))
    print(f"-O{level}: {len(stops)} steps, {len(faults)} faults", *faults, sep="\n  ")
    controller.Shutdown()
    capture.Shutdown()
    renderdoc.ShutdownReplay()
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
