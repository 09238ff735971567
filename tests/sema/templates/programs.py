"""Seeded template programs in the subset of HLSL that is also C++.

A program is one namespace, with functions `probe0` to `probe7` that each give a uint. A few names are declared again
and again, in namespaces, structs, bases and blocks, so that what a name means depends on the rules of lookup. Every
declaration has a number of its own, which shows in the probes. Nothing here knows the right answer.

Chance also makes ambiguous names, calls and specializations, which are to be refused.
"""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

PROBES = 8
CONSTANTS = ("a", "b", "c")
NAMESPACES = ("n", "m")
MEMBERS = (*CONSTANTS, "X", "h")  # X is a type, and h a function without parameters
FAMILIES = ("g", "f")  # overloaded functions; f may call g
SCALARS = ("int", "uint", "float")

# What the two languages spell differently. DXC evaluates a static member with its struct, and g++ only on demand.
HLSL_PRELUDE = """\
#define SELF this
#define ZERO(...) ((__VA_ARGS__)0)
#define decltype __decltype
#define EVALUATE(constant)
"""
CPP_PRELUDE = """\
#define SELF (*this)
#define ZERO(...) Zero<__VA_ARGS__>{}
#define EVALUATE(constant) static_assert(constant == constant, "");
typedef unsigned uint;
template <typename T> using Zero = T;
template <typename T, int N> struct vector { T lanes[N]; };
"""
COMMON_PRELUDE = """\
template <bool B, typename T = void> struct When {};
template <typename T> struct When<true, T> { typedef T type; };
template <typename T> struct Void { typedef void type; };
template <typename T> struct Box { T item; };
template <typename A, typename B = int> struct Pair { A first; B second; };
template <typename T> using Twin = Pair<T, T>;
template <typename T> using Fixed = const T;
template <typename T> struct Strip { typedef T type; };
template <typename T> struct Strip<const T> { typedef T type; };
template <typename T> struct Broken { typename T::missing item; };
"""

# In terms of the type parameters A and B, the value N and the template W.
PATTERNS = (
    *("A", "A", "B", "B", "const A", "Fixed<B>", "A[N]", "A[2]", "const A[N]", "vector<A, N>", "vector<int, N>"),
    *("Box<A>", "Box<B>", "Box<const A>", "Box<Box<A> >", "W<A>", "Pair<A, B>", "Pair<A>", "Twin<A>", "int", "float"),
)
PARAMETERS = {"A": "typename A", "B": "typename B", "N": "int N", "W": "template <typename> class W"}
OVERLOADS = ("Box<A>", "Box<Box<A> >", "Box<const A>", "Pair<A, B>", "Twin<A>", "Pair<A>", "vector<A, N>", "W<A>")


@dataclass(frozen=True)
class Site:
    """What an expression may use where it stands."""

    hidden: frozenset[str] = frozenset()  # names whose use would be changed by a declaration that is yet to come
    is_constant: bool = False
    families: tuple[str, ...] = FAMILIES
    types: tuple[str, ...] = ()  # that depend on a template's parameters
    terms: tuple[str, ...] = ()  # further values, such as parameters and members
    is_generic_body: bool = False  # is instantiated at the end of the unit, and sees every specialization
    limit: int | None = None  # of the generic functions and structs that it may call, which keeps out recursion


@dataclass
class Trait:
    """A struct or variable template of two types, which is specialized."""

    name: str
    path: tuple[str, ...]
    is_variable: bool
    is_open: bool  # specializations may still follow
    patterns: list[tuple[str, str]] = field(default_factory=list)


def mentioned(text: str) -> list[str]:
    return [name for name in PARAMETERS if re.search(rf"\b{name}\b", text)]


def head_for(text: str) -> str:
    return f"template <{', '.join(PARAMETERS[name] for name in mentioned(text))}>"


class Program:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        self.root = f"p{seed}"
        self.lines: list[str] = []
        self.path: tuple[str, ...] = ()
        self.declared: set[tuple[tuple[str, ...], str]] = set()
        self.count = 0
        self.structs: list[str] = []
        self.traits: list[Trait] = []
        self.classes: list[str] = []
        self.calls: list[str] = []  # with `@` for a type
        self.postponed: list[tuple[tuple[str, ...], Callable[[], str]]] = []  # definitions outside their structs

    # ---- Small choices

    def pick(self, choices: Sequence[str]) -> str:
        return self.chance.choice(choices)

    def sometimes(self, share: float) -> bool:
        return self.chance.random() < share

    def number(self) -> str:
        return f"{self.chance.randrange(1, 1000)}u"

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def full_name(self, name: str, path: tuple[str, ...] | None = None) -> str:
        return "::".join(("", self.root, *(self.path if path is None else path), name))

    def declares(self, name: str) -> bool:
        """Whether the name is still free in this namespace. It is taken afterwards."""
        is_free = (self.path, name) not in self.declared
        self.declared.add((self.path, name))
        return is_free

    # ---- Types

    def value_type(self, site: Site, depth: int = 2) -> str:
        """One that can be passed to a function."""
        if site.types and self.sometimes(0.5):
            return self.pick(site.types)
        if depth > 0 and self.sometimes(0.45):
            inner, other = self.value_type(site, depth - 1), self.value_type(site, depth - 1)
            shapes = (f"Box<{inner} >", f"Box<const {inner} >", f"Pair<{inner}, {other} >", f"Twin<{inner} >")
            return self.pick((*shapes, f"Pair<{inner} >"))
        vector = f"vector<{self.pick(SCALARS)}, {self.chance.randrange(2, 4)}>"
        return self.pick((*SCALARS, vector, *self.structs[-3:], *({"X"} - site.hidden)))

    def any_type(self, site: Site) -> str:
        inner = self.value_type(site)
        return self.pick((inner, inner, f"const {inner}", f"{inner}[2]", f"const {inner}[3]", f"Broken<{inner} >"))

    def example_of(self, patterns: Sequence[str], site: Site) -> str:
        """Arguments that are likely to match."""
        is_scalar = any("vector" in pattern for pattern in patterns)
        values = {
            "A": self.pick(SCALARS) if is_scalar else self.value_type(site, 1),
            "B": self.value_type(site, 1),
            "N": self.pick(("2", "3")),
            "W": "Box",
        }
        return re.sub(r"\b[ABNW]\b", lambda name: values[name[0]] + " ", ", ".join(patterns))

    # ---- Expressions

    def named_term(self, site: Site) -> str:
        choices = [*CONSTANTS, "sizeof(X)", f"{self.pick(NAMESPACES)}::a", f"::{self.root}::{self.pick(CONSTANTS)}"]
        choices += [] if site.is_constant else ["h()", "h()"]
        return self.pick([term for term in choices if not site.hidden & set(re.findall(r"(?<!:)\b\w+", term))])

    def trait_term(self, site: Site) -> str:
        traits = [trait for trait in self.traits if not trait.is_open or (site.is_generic_body and site.types)]
        if not traits:
            return self.number()
        trait = self.chance.choice(traits)
        arguments = f"{self.any_type(site)}, {self.any_type(site)}"
        if trait.patterns and self.sometimes(0.7):
            arguments = self.example_of(self.chance.choice(trait.patterns), site)
        if trait.is_open:
            arguments = f"{self.pick(site.types)}, {self.any_type(site)}"
        return f"{self.full_name(trait.name, trait.path)}<{arguments} >{'' if trait.is_variable else '::value'}"

    def overloaded_call(self, site: Site) -> str:
        if not site.families:
            return self.number()
        qualifier = f"::{self.root}::" if self.sometimes(0.15) else ""
        return f"{qualifier}{self.pick(site.families)}(ZERO({self.value_type(site)}))"

    def generic_call(self, site: Site) -> str:
        calls = self.calls[: site.limit]
        return self.pick(calls[-6:]).replace("@", self.value_type(site, 1) + " ") if calls else self.number()

    def term(self, site: Site) -> str:
        kinds = [self.named_term, self.named_term, self.trait_term]
        kinds += [] if site.is_constant else [self.overloaded_call, self.overloaded_call, self.generic_call]
        if site.terms and self.sometimes(0.3):
            return self.pick(site.terms)
        return self.chance.choice(kinds)(site)

    def expression(self, site: Site) -> str:
        terms = [f"uint({self.term(site)}) * {self.number()}" for _ in range(self.chance.randrange(1, 4))]
        return " + ".join((self.number(), *terms))

    def body(self, site: Site) -> str:
        statements = []
        if self.sometimes(0.2):
            name = self.pick(CONSTANTS)
            statements.append(f"const uint {name} = {self.expression(replace(site, hidden=site.hidden | {name}))};")
        if self.sometimes(0.04):
            statements.append(f"using namespace {self.pick(NAMESPACES)};")
        closed = [trait for trait in self.traits if not trait.is_open and not trait.is_variable]
        if closed and self.sometimes(0.2):
            trait, kind = self.chance.choice(closed), self.value_type(replace(site, hidden=site.hidden | {"X"}))
            statements.append(f"{self.pick(('const ', ''))}{kind} local = ZERO({kind}); int list[2] = {{1, 2}};")
            operands = [self.pick(("local", "(local)", "list", "list[0]", "list[1] + 1", "b")) for _ in range(2)]
            value = f"{self.full_name(trait.name, trait.path)}<decltype({operands[0]}), decltype({operands[1]})>::value"
            site = replace(site, terms=(*site.terms, value, value))
        return f"{{ {' '.join(statements)} return {self.expression(site)}; }}"

    # ---- Declarations

    def member(self, name: str, site: Site, prefix: str) -> str:
        site = replace(site, hidden=site.hidden | {name})
        if name == "X":
            return f"typedef {self.value_type(replace(site, types=()), 1)} X;"
        if name == "h":
            return f"{prefix}uint h() {{ return {self.number()} + {self.pick(CONSTANTS)}; }}"
        return f"static const uint {name} = {self.expression(replace(site, is_constant=True))}; EVALUATE({name})"

    def add_member(self, name: str | None = None) -> None:
        name = name or self.pick(MEMBERS)
        if self.declares(name):
            self.lines.append(self.member(name, Site(), ""))

    def add_struct(self) -> None:
        name = self.fresh("S")
        base = f" : {self.pick(self.structs)}" if self.structs and self.sometimes(0.3) else ""
        self.lines.append(f"struct {name}{base} {{ uint in{name}; {self.pick(('', 'typedef int mark;'))} }};")
        self.structs.append(self.full_name(name))

    def add_overload(self, family: str | None = None) -> None:
        """A namespace starts with one that takes anything, so that it can hide those further out."""
        family = family or self.pick(FAMILIES)
        parameter = "A"
        if self.path and self.sometimes(0.9) and self.declares(family):
            self.lines.append(f"using ::{self.root}::{family};")
        if not self.declares(family):
            parameter = self.pick((*OVERLOADS, *self.structs[-3:] * 3, *(f"Box<{name}>" for name in self.structs[-2:])))
            if not self.declares(f"{family}({parameter})"):
                return
        head = head_for(parameter) if mentioned(parameter) else ""
        site = Site(families=FAMILIES[: FAMILIES.index(family)], limit=0, types=(parameter,) if head else ())
        self.lines.append(f"{head} uint {family}({parameter} x) {self.body(site)}")

    def add_overload_by_argument(self) -> None:
        """In the namespace of its parameter's struct, where it is found from elsewhere."""
        if self.path and self.structs and self.structs[-1] == self.full_name(self.structs[-1].split("::")[-1]):
            family, parameter = self.pick(FAMILIES), self.pick((self.structs[-1], f"Box<{self.structs[-1]}>"))
            if self.declares(f"{family}({parameter})"):
                text = f"using ::{self.root}::{family}; uint {family}({parameter} x) {{ return {self.number()}; }}"
                self.postponed.append((self.path, lambda: text))

    def add_function(self) -> None:
        name, kind = self.fresh("u"), self.chance.randrange(4)
        site = Site(types=("T",), is_generic_body=True, limit=len(self.calls))
        if kind == 0:
            self.lines.append(f"uint {name}(uint x = {self.named_term(Site())}) {self.body(Site(terms=('x',)))}")
            self.calls.append(f"{self.full_name(name)}()")
            return
        if kind == 1:
            for test in ("<=", ">"):
                result = f"typename When<(sizeof(T) {test} 8), uint>::type"
                self.lines.append(f"template <typename T> {result} {name}(T x) {self.body(site)}")
        elif kind == 2:
            self.lines.append(f"template <typename U> uint {name}(U x);")
            self.postponed.append((self.path, lambda: f"template <typename T> uint {name}(T x) {self.body(site)}"))
        else:
            head = f"template <typename T, uint V = {self.named_term(Site(is_constant=True))}>"
            self.lines.append(f"{head} uint {name}(T x) {self.body(replace(site, terms=('V',)))}")
        self.calls.append(f"{self.full_name(name)}(ZERO(@))")

    def specialization(self, trait: Trait) -> str:
        patterns = (self.pick(PATTERNS), self.pick(PATTERNS))
        arguments = ", ".join(patterns)
        shape = re.sub(r"\bB\b", "A", arguments)
        if patterns in (("A", "B"), ("B", "A")) or any(
            shape == re.sub(r"\bB\b", "A", ", ".join(old)) for old in trait.patterns
        ):
            return ""
        if trait.is_open and not mentioned(arguments):
            return ""
        trait.patterns.append(patterns)
        head = head_for(arguments)
        if "A" in mentioned(arguments) and self.sometimes(0.15):
            conditions = (
                "Void<typename A::mark>",
                f"When<({self.pick(CONSTANTS)} + n::a + sizeof(Void<A>) * 0u) % 2u == 0>",
            )
            arguments += f", typename {self.pick(conditions)}::type"
        value = self.expression(Site(is_constant=True)) if self.sometimes(0.5) and not trait.is_open else self.number()
        if trait.is_variable:
            return f"{head} const uint {trait.name}<{arguments} > = {value};"
        return f"{head} struct {trait.name}<{arguments} > {{ static const uint value = {value}; }};"

    def add_trait(self) -> None:
        trait = Trait(self.fresh("Q"), self.path, is_variable=self.sometimes(0.25), is_open=self.sometimes(0.3))
        head, value = "template <typename A, typename B, typename = void>", self.expression(Site(is_constant=True))
        if trait.is_variable:
            self.lines.append(f"{head} const uint {trait.name} = {value};")
        else:
            self.lines.append(f"{head} struct {trait.name} {{ static const uint value = {value}; }};")
        for _ in range(self.chance.randrange(1, 5)):
            if trait.is_open:
                self.postponed.append((self.path, lambda: self.specialization(trait)))
            else:
                self.lines.append(self.specialization(trait))
        self.traits.append(trait)

    def class_members(self, names: Sequence[str], site: Site) -> list[str]:
        return [
            self.member(name, replace(site, hidden=frozenset(names[i:])), "static ") for i, name in enumerate(names)
        ]

    def define_class(self, name: str, head: str, arguments: str) -> str:
        """Every instance has all of MEMBERS, of its own or from a base, and `get`, `with` and `In::get`."""
        is_primary, types = arguments == "T", ("T",) if head != "template <>" else ()
        site = Site(types=types)
        base = (
            f"{self.pick(self.classes)}<{self.value_type(site, 1)} >" if self.classes and self.sometimes(0.75) else ""
        )
        if "X" in re.findall(r"\w+", base):
            base = ""
        names = self.chance.sample(MEMBERS, self.chance.randrange(3) if base else len(MEMBERS))
        members = self.class_members(names, site)
        constant = self.pick(CONSTANTS)
        inherited = (f"{base}::{constant}", f"{base}::h()") if base else ()
        site = replace(
            site, terms=(*inherited, f"{name}::{constant}"), is_generic_body=bool(types), limit=len(self.calls)
        )
        method = replace(site, terms=(*site.terms, f"SELF.{self.pick(CONSTANTS)}", "SELF.h()"))
        members.append(f"uint {self.fresh('v')};")
        members.append(f"template <typename U> static uint with() {self.body(replace(site, types=(*types, 'U')))}")
        members.append(f"struct In {{ static uint get() {self.body(site)} }};")
        if self.sometimes(0.4):
            members.append("uint get();")
            start = f"{head if types else ''} uint {name}<{arguments} >::get()"
            self.postponed.append((self.path, lambda: f"{start} {self.body(method)}"))
        else:
            members.append(f"uint get() {self.body(method)}")
        title = name if is_primary else f"{name}<{arguments} >"
        return f"{head} struct {title}{' : ' + base if base else ''} {{\n    " + "\n    ".join(members) + "\n};"

    def add_class(self) -> None:
        name = self.fresh("C")
        self.lines.append(self.define_class(name, "template <typename T>", "T"))
        if self.sometimes(0.3):
            self.lines.append(self.define_class(name, "template <typename T>", self.pick(("Box<T>", "Twin<T>"))))
        if self.sometimes(0.2):
            self.lines.append(self.define_class(name, "template <>", self.pick(SCALARS)))
        instance = f"{self.full_name(name)}<@>"
        self.classes.append(self.full_name(name))
        if self.sometimes(0.3):
            alias = self.fresh("L")
            self.lines.append(f"template <typename T> using {alias} = {name}<Box<T> >;")
            self.classes.append(self.full_name(alias))
        self.calls += [f"ZERO({instance}).get()", f"{instance}::template with<@>()", f"{instance}::In::get()"]

    def add_using(self) -> None:
        name = self.pick(NAMESPACES)
        if self.sometimes(0.25):
            self.lines.append(f"using namespace ::{self.root}::{name};")
        elif self.declares("b"):
            self.lines.append(f"using ::{self.root}::b;")

    def add_namespace(self, name: str | None = None, size: int = 4) -> None:
        if len(self.path) >= 2:
            return
        self.path = (*self.path, name or self.pick(NAMESPACES))
        self.lines.append(f"namespace {self.path[-1]} {{")
        if self.declares("a"):
            self.lines.append(f"static const uint a = {self.number()};")
        for _ in range(size):
            self.add_anything()
        self.lines.append("}")
        self.path = self.path[:-1]

    def add_postponed(self) -> None:
        if self.postponed and not self.path:
            path, make = self.postponed.pop(self.chance.randrange(len(self.postponed)))
            self.lines.append("".join(f"namespace {name} {{ " for name in path) + make() + " }" * len(path))

    def add_anything(self) -> None:
        weights: dict[Callable[[], None], int] = {
            self.add_member: 5,
            self.add_struct: 2,
            self.add_overload: 3,
            self.add_overload_by_argument: 3,
            self.add_function: 3,
            self.add_trait: 2,
            self.add_class: 3,
            self.add_using: 1,
            self.add_namespace: 6,
            self.add_postponed: 2,
        }
        self.chance.choices(list(weights), list(weights.values()))[0]()

    def text(self) -> str:
        self.lines += [f"static const uint {name} = {self.number()};" for name in CONSTANTS]
        self.lines += ["typedef int X;", f"uint h() {{ return {self.number()}; }}"]
        self.declared |= {((), name) for name in MEMBERS}
        for name in NAMESPACES:
            self.add_namespace(name, 0)
        for family in FAMILIES:
            self.add_overload(family)
        for _ in range(8):
            self.add_anything()
        while self.postponed:
            self.add_postponed()
        for trait in self.traits:
            trait.is_open = False
        for index in range(PROBES):
            calls = [self.pick(self.calls).replace("@", self.value_type(Site()) + " ")] if self.calls else []
            self.lines.append(f"uint probe{index}() {{ return {' + '.join((*calls, self.expression(Site())))}; }}")
        return f"namespace {self.root} {{\n" + "\n".join(line for line in self.lines if line) + "\n}\n"
