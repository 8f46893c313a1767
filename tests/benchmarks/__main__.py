"""Run the benchmark, then redraw the chart and the tables in the docs and the README."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from tests.benchmarks import jobs, report, runner, store

TIMED_PARTS = {*jobs.USUAL_PARTS, "gpu"} - {"accuracy", "port", "splits", "lists"}


def parser() -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    options.add_argument(
        "parts",
        nargs="*",
        metavar="PART",
        help=f"any of {', '.join(jobs.PARTS)}; or report, which measures nothing "
        f"(default: {', '.join(jobs.USUAL_PARTS)})",
    )
    options.add_argument("--slow", action="store_true", help="include fastbook, myFM and RecTools")
    options.add_argument("--tune", action="store_true", help="tune the peers again first")
    options.add_argument(
        "--untimed",
        action="store_true",
        help="keep scores and no times, so that the machine may be busy (accuracy and port)",
    )
    options.add_argument("--only", nargs="+", metavar="NAME", help="run only these jobs")
    options.add_argument("--list", action="store_true", help="name the jobs and run none")
    options.add_argument(
        "--smoke",
        type=Path,
        metavar="FOLDER",
        help="try the machinery with tiny budgets on the embedded data, and write only to FOLDER",
    )
    return options


def select(parts: list[str], results: Path, options: argparse.Namespace) -> list[jobs.Job]:
    """The jobs of `parts`, slow ones last so that an interrupt loses least."""
    chosen = [job for part in parts for job in jobs.PARTS[part](results)]
    if options.only:
        chosen = [job for job in chosen if job.name in options.only]
    elif not options.slow:
        chosen = [job for job in chosen if not job.slow]
    if options.untimed:
        chosen = [replace(job, timed=False) for job in chosen]
    chosen.sort(key=lambda job: job.slow)
    return [jobs.shrink(job) for job in chosen] if options.smoke else chosen


def main(arguments: list[str] | None = None) -> int:
    options = parser().parse_intermixed_args(arguments)
    if unknown := set(options.parts) - {*jobs.PARTS, "report"}:
        parser().error(f"no part is called {min(unknown)}. Choose from {', '.join(jobs.PARTS)}.")
    results, docs = store.RESULTS, report.PAGE.parent
    if options.smoke:
        results, docs = options.smoke / "results", options.smoke
    wanted = {*(options.parts or jobs.USUAL_PARTS), *(jobs.TUNING_PARTS if options.tune else [])}
    parts = [part for part in jobs.PARTS if part in wanted]
    if options.untimed and (needy := wanted & TIMED_PARTS):
        parser().error(f"{min(needy)} is about time, so it cannot be --untimed.")
    planned = select(parts, results, options)
    if unknown := set(options.only or []) - {job.name for job in planned}:
        parser().error(f"these parts have no job called {min(unknown)}. See --list.")
    if options.list:
        print(*planned, sep="\n")
        return 0

    failed = runner.run([job for job in planned if job.part.startswith("tune")], results)
    # Selected afresh, since the peers' ladders come from the tuning.
    failed += runner.run(
        [job for job in select(parts, results, options) if not job.part.startswith("tune")], results
    )
    report.write(results, docs)
    if failed:
        print(f"Failed, so not updated: {', '.join(map(str, failed))}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
