#!/usr/bin/env python3
"""Fuzzes the planted bugs, and prints the tables of docs/fuzzing.md."""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

PLANTED = Path(__file__).resolve().parent
SAMPLES = PLANTED.parent.parent / "sample-gamemodes"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("bardo", help="the binary")
parser.add_argument("table", choices=["logic", "faults"])
parser.add_argument("names", nargs="*", help="just these bugs")
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--runs", type=int, default=3000, help="the most for one seed")
parser.add_argument("--without", default="feedback", choices=["feedback", "probes"])
args = parser.parse_args()


class Result(NamedTuple):
    run: float
    """The one that found the bug. Infinite if none did."""
    seconds: float
    commands: int


def cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def fuzz(gamemode: Path, seed: int, runs: int, *flags: str) -> Result:
    began = cpu_seconds()
    with tempfile.TemporaryDirectory() as out:
        command = [args.bardo, "fuzz", str(gamemode), "--json", "--out", out, "--max-findings", "1"]
        command += ["--seed", str(seed), "--runs", str(runs), *flags]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{gamemode} could not be fuzzed")
    finding = json.loads(done.stdout.splitlines()[0]).get("finding")
    if not finding:
        return Result(math.inf, cpu_seconds() - began, 0)
    print(f"  seed {seed}: {finding['message']}", file=sys.stderr)
    return Result(finding["run"], cpu_seconds() - began, len(finding["commands"]))


def each_seed(gamemode: Path, *flags: str) -> list[Result]:
    fuzz(gamemode, 0, 1, *flags)  # Builds and compiles it, which is not what is measured.
    return [fuzz(gamemode, seed, args.runs, *flags) for seed in range(1, args.seeds + 1)]


def median_runs(results: list[Result]) -> str:
    runs = [result.run for result in results]
    missed, median = runs.count(math.inf), statistics.median_low(runs)
    if missed == len(runs):
        return f"not in {args.runs:,}"
    text = f"{median:,.0f}" if median <= args.runs else f"over {args.runs:,}"
    return text + (f" ({missed} missed)" if missed else "")


def print_row(cells: list[str], results: list[Result]) -> None:
    seconds, commands = max(it.seconds for it in results), max(it.commands for it in results)
    print("|", " | ".join(cells), f"| {seconds:.1f} | {commands} |", flush=True)


def logic() -> None:
    for name, bug in tomllib.loads((PLANTED / "logic.toml").read_text()).items():
        if args.names and name not in args.names:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            copy, made = Path(scratch, "mode"), shutil.ignore_patterns(".bardo", "build", "target")
            shutil.copytree(SAMPLES / bug["sample"], copy, ignore=made)
            source = copy / bug["file"]
            source.write_text(source.read_text().replace(bug["right"], bug["wrong"]))
            results = each_seed(copy)
        print_row([f"`{bug['sample']}`", bug["effect"], median_runs(results)], results)


def faults() -> None:
    for path in sorted(PLANTED.iterdir()):
        is_gamemode = path.suffix == ".lua" or (path / "gamemode.toml").exists()
        if is_gamemode and (not args.names or path.name in args.names):
            guided, blind = each_seed(path), each_seed(path, f"--no-{args.without}")
            print_row([f"`{path.name}`", median_runs(guided), median_runs(blind)], guided)


if args.table == "logic":
    logic()
else:
    faults()
