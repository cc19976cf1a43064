#!/usr/bin/env python3
"""Chooses the runs of ops to fuse, and prints crates/interpreter/src/fusions/chosen.rs.

The argument is a folder with one census for each program, as a `count-ops` build writes them. Runs grow greedily: each
round parses every census as the translator would, and adds the joins of two neighbours that save the most dispatches.
"""

import sys
from collections import Counter
from pathlib import Path

Op = tuple[int, str]
Run = tuple[Op, ...]

FUSIONS = 2400
PER_ROUND = 50
MAX_LENGTH = 4
LAST = 4
# A saving counts by this power of its share of a program, so what many programs use beats what one uses much.
BREADTH = 0.5
# These leave for the slow path every time, so nothing is gained by fusing them.
SLOW = {"Resolve", "ResolveCall", "Native", "Throw", "CheckStack"}


def read(census: Path) -> Counter[Run]:
    def op(text: str) -> Op:
        opcode, name = text.split(" ", 1)
        return int(opcode), name

    lines = Counter(census.read_text().splitlines())
    return Counter({tuple(map(op, line.split(","))): count for line, count in lines.items()})


def as_first(run: Run) -> Run:
    """The first op of a fusion follows a dispatch, so it makes no difference whether it is the last to use its operand."""
    opcode, name = run[0]
    return ((opcode & ~LAST, name.replace("LAST_", "")), *run[1:])


def parse(run: Run, chosen: set[Run]) -> list[Run]:
    """Splits a run into what is dispatched: always the longest fusion that fits."""
    parts: list[Run] = []
    while run:
        run = as_first(run)
        length = next((n for n in range(MAX_LENGTH, 1, -1) if run[:n] in chosen), 1)
        parts.append(run[:length])
        run = run[length:]
    return parts


def is_fusible(run: Run) -> bool:
    return len(run) <= MAX_LENGTH and all(name.split()[0] not in SLOW for _, name in run)


def best_joins(programs: list[Counter[Run]], chosen: set[Run]) -> list[Run]:
    scores: dict[Run, float] = {}
    for program in programs:
        joins: Counter[Run] = Counter()
        for run, count in program.items():
            parts = parse(run, chosen)
            start = 0
            for first, second in zip(parts, parts[1:]):
                rest = as_first(run[start:])
                whole = rest[: len(first) + len(second)]
                for join in {whole, rest[: len(first) + 1]}:
                    joins[join] += count * (2 if join == whole else 1)
                start += len(first)
        ops = sum(len(run) * count for run, count in program.items())
        for join, count in joins.items():
            # A longer run is less likely to turn up in another program.
            scores[join] = scores.get(join, 0) + (count / ops) ** BREADTH / (len(join) - 1)
    return sorted(filter(is_fusible, scores), key=lambda join: (-scores[join], join))[:PER_ROUND]


def main() -> None:
    programs = [read(census) for census in sorted(Path(sys.argv[1]).iterdir())]
    chosen: set[Run] = set()
    while len(chosen) < FUSIONS and (joins := best_joins(programs, chosen)):
        chosen.update(joins)
    for program in programs:
        ops = sum(len(run) * count for run, count in program.items())
        dispatches = sum(len(parse(run, chosen)) * count for run, count in program.items())
        print(f"{ops / dispatches:.2f}", end=" ", file=sys.stderr)
    print("ops for each dispatch", file=sys.stderr)
    print("// Made by `just fusions`: each line is a run of ops, each op with the operand that it reads from the accumulator.")
    print("fusions! {")
    for run in sorted(chosen):
        print("    " + ", ".join(name for _, name in run) + ";")
    print("}")


if __name__ == "__main__":
    main()
