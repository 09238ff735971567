"""What a run measures. Written as JSON, these fields are the file's format."""

from dataclasses import dataclass, field

FORMAT_VERSION = 1
OURS = "hlslc -Os"
OURS_WITH_NAMES = "hlslc -O3"


def is_ours(pipeline: str) -> bool:
    return pipeline in (OURS, OURS_WITH_NAMES)


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_kilobytes: int


@dataclass(frozen=True, order=True)
class Size:
    raw: int
    deflated: int


@dataclass(frozen=True)
class Module:
    size: int  # this and `deflated`: of ours as it is written, and of a peer's stripped
    deflated: int
    cost: Cost
    stripped: Size
    named: Size | None  # with names but no sources or line numbers; None if the pipeline drops members of buffers


@dataclass
class ShaderResult:
    name: str
    stage: str
    modules: dict[str, Module] = field(default_factory=dict)  # by pipeline
    failures: dict[str, str] = field(default_factory=dict)
    best_peer: str | None = None  # the pipeline with the smallest stripped module


@dataclass
class GpuResult:
    name: str
    peer: str | None = None  # the pipeline that ours are set beside
    statistics: dict[str, dict[str, float]] = field(default_factory=dict)  # by pipeline, then by the driver's names
    not_measured: dict[str, str] = field(default_factory=dict)  # by pipeline, the reason


@dataclass(frozen=True)
class GpuResults:
    device: str | None  # with the version of its driver
    shaders: list[GpuResult]


@dataclass(frozen=True)
class PassWorth:
    name: str
    added_bytes: int  # when it is left out
    size_ratio: float  # likewise; the geometric mean
    failures: int


@dataclass(frozen=True)
class DriverTimes:
    pipeline_seconds: float
    run_seconds: float


@dataclass(frozen=True)
class DriverResult:
    name: str
    ours: DriverTimes
    peer: DriverTimes


@dataclass(frozen=True)
class PhaseResult:
    name: str
    geometric_mean_seconds: float  # from the start of the process to the end of the phase
    mean_seconds: float


@dataclass(frozen=True)
class GrowthResult:
    kind: str
    count: int
    small: Cost
    tenfold: Cost
    small_unvalidated: Cost
    tenfold_unvalidated: Cost


@dataclass(frozen=True)
class BatchResult:
    name: str
    jobs: int
    cost: Cost


@dataclass(frozen=True)
class ShippedResult:
    pipeline: str
    modules: int
    loose: int  # bytes of the modules as files
    archived: int  # of the different ones in one stream of xz -9
    packed: int  # of their pack, with their names


@dataclass
class Results:
    machine: str
    tools: dict[str, str]  # their versions
    version: int = FORMAT_VERSION
    shaders: list[ShaderResult] = field(default_factory=list)
    gpu: GpuResults | None = None
    passes: list[PassWorth] = field(default_factory=list)
    driver: list[DriverResult] = field(default_factory=list)
    phases: list[PhaseResult] = field(default_factory=list)
    growth: list[GrowthResult] = field(default_factory=list)
    batch: list[BatchResult] = field(default_factory=list)
    shipped: list[ShippedResult] = field(default_factory=list)
