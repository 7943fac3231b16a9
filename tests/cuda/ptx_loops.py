"""Finds the loops in PTX that was compiled with -lineinfo, and what they load and decide."""

import re
import subprocess
from collections import Counter
from dataclasses import dataclass, field

WIDE = r"[.:\w]*\.(v4\.[busf]32|v2\.[busf]64)$"
WIDE_LOAD = re.compile(rf"ld\.global{WIDE}|cp\.async\.cg")
WIDE_STORE = re.compile(rf"st\.(global|relaxed){WIDE}")
READS_MEMORY = re.compile(r"ld\.(?!param|const)|atom|shfl|vote|match|call")
LOCATION = re.compile(r"\.loc\s+(\d+ \d+ \d+)(?:, function_name (\S+), inlined_at (\d+ \d+ \d+))?")
INSTRUCTION = re.compile(r"(?:@!?(%\w+)\s+)?([a-z][\w.:]*)\s*(.*);")


@dataclass
class Instruction:
    guard: str | None
    opcode: str
    results: list[str]
    sources: list[str]
    frames: frozenset[str]  # the functions that it was inlined from

    @property
    def predicate(self) -> str | None:
        """The register that chooses what it does."""
        return self.sources[-1] if self.opcode.startswith(("selp", "brx")) else self.guard


@dataclass(eq=False)
class Block:
    instructions: list[Instruction] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    falls_through: bool = True


@dataclass
class Loop:
    instructions: list[Instruction]  # without those of inner loops
    frames: frozenset[str]
    dispatches: int  # branches and selections that go the same way on every trip

    def has(self, opcode: re.Pattern[str]) -> bool:
        return any(opcode.match(instruction.opcode) for instruction in self.instructions)


def demangled(names: list[str]) -> list[str]:
    text = subprocess.run(
        ["c++filt"], input="\n".join(names), capture_output=True, text=True, check=True
    ).stdout
    text = re.sub(r"impl::|\(anonymous namespace\)::|_INTERNAL_\w+::|void ", "", text)
    for long, short in [("long long", "64"), ("int", "32"), ("short", "16"), ("char", "8")]:
        text = text.replace(f"unsigned {long}", f"u{short}")
    return text.replace(" >", ">").splitlines()


def inlined_names(ptx: str) -> dict[str, str]:
    strings = re.findall(r"^(\$L__info_string\d+):\n((?:\.b8 [\d,]+\n)+)", ptx, re.MULTILINE)
    names = [bytes(map(int, re.findall(r"[ ,](\d+)", data)))[:-1].decode() for _, data in strings]
    return dict(zip((label for label, _ in strings), demangled(names), strict=True))


def parse_blocks(body: str, names: dict[str, str]) -> dict[Block, list[Block]]:
    """The basic blocks in order, each with those that can follow it."""
    blocks, labels = [Block()], {}
    frames: frozenset[str] = frozenset()
    frames_at: dict[str, frozenset[str]] = {}
    for line in map(str.strip, body.splitlines()):
        if found := LOCATION.match(line):
            place, name, caller = found.groups()
            frames = frames_at.get(caller, frozenset()) | ({names[name]} if name else set())
            frames_at[place] = frames
        elif line.startswith("$") and line.endswith(":"):
            blocks.append(labels.setdefault(line[:-1], Block()))
        elif found := INSTRUCTION.match(line.lstrip("{ \t")):
            guard, opcode, operands = found.groups()
            first = re.match(r"\{[^}]*\}|[^,]*", operands)
            writes = first and not opcode.startswith(("st.", "red.", "cp.", "bar", "br"))
            split = first.end() if first and writes else 0
            results, sources = (
                re.findall(r"%\w+", s) for s in (operands[:split], operands[split:])
            )
            blocks[-1].instructions.append(Instruction(guard, opcode, results, sources, frames))
            if opcode.startswith(("bra", "ret", "exit")):
                blocks[-1].targets = [operands] if opcode.startswith("bra") else []
                blocks[-1].falls_through = guard is not None
                blocks.append(Block())
    return {
        block: [labels[target] for target in block.targets]
        + (blocks[i + 1 : i + 2] if block.falls_through else [])
        for i, block in enumerate(blocks)
    }


def loop_bodies(successors: dict[Block, list[Block]]) -> list[set[Block]]:
    """The natural loops: all that reaches a branch back to a header without passing that header."""
    predecessors: dict[Block, list[Block]] = {block: [] for block in successors}
    latches: dict[Block, list[Block]] = {}
    entry = next(iter(successors))
    path, seen = {entry: iter(successors[entry])}, {entry}
    while path:
        block = next(reversed(path))
        target = next(path[block], None)
        if target is None:
            path.popitem()
            continue
        predecessors[target].append(block)
        if target in path:
            latches.setdefault(target, []).append(block)
        elif target not in seen:
            seen.add(target)
            path[target] = iter(successors[target])

    bodies = []
    for header, pending in latches.items():
        bodies.append({header})
        while pending:
            if (block := pending.pop()) not in bodies[-1]:
                bodies[-1].add(block)
                pending += predecessors[block]
    return bodies


def changing_registers(loop: list[Instruction], definitions: Counter[str]) -> set[str]:
    """Those that are set more than once or come from memory, and all that follows from them."""
    changing: set[str] = set()
    while True:
        known = len(changing)
        for at in loop:
            varies = READS_MEMORY.match(at.opcode) or not changing.isdisjoint(at.sources)
            changing.update(name for name in at.results if varies or definitions[name] > 1)
        if len(changing) == known:
            return changing


def loops_of(successors: dict[Block, list[Block]]) -> list[Loop]:
    definitions = Counter(r for block in successors for i in block.instructions for r in i.results)
    bodies = loop_bodies(successors)
    loops = []
    for body in bodies:
        whole = [instruction for block in body for instruction in block.instructions]
        changing = changing_registers(whole, definitions)
        own_blocks = body.difference(*(inner for inner in bodies if inner < body))
        own = [instruction for block in own_blocks for instruction in block.instructions]
        dispatches = sum(i.predicate is not None and i.predicate not in changing for i in own)
        loops.append(Loop(own, frozenset().union(*(i.frames for i in own)), dispatches))
    return loops


def kernels_of(ptx: str) -> dict[str, list[Loop]]:
    """Each kernel's loops, by its name. The whole kernel comes first, as a loop of one trip."""
    names = inlined_names(ptx)
    entries = [re.split(r"\.func |\.section", entry)[0] for entry in ptx.split(".entry ")[1:]]
    kernels = {}
    for name, body in zip(demangled([e.split("(")[0] for e in entries]), entries, strict=True):
        blocks = parse_blocks(body, names)
        whole = Loop([i for block in blocks for i in block.instructions], frozenset(), 0)
        kernels[name.split("(")[0]] = [whole, *loops_of(blocks)]
    return kernels
