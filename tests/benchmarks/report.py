"""Turns the stored results into the chart and the tables of docs/benchmarks.md and the README."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from statistics import mean
from typing import Any

from collab_course.models.kinds import kind_names
from tests.benchmarks import chart, comparisons, store
from tests.benchmarks.comparisons import Headline, headline, ladder, seconds
from tests.benchmarks.grids import GRIDS
from tests.benchmarks.jobs import (
    CALL_TABLES,
    CONTENT_INPUTS,
    FULL_FIT_SIZES,
    GPU_KINDS,
    GROWTH_BUDGETS,
    GROWTH_SIZES,
    HEADLINES,
    LARGE_SEQUENCES,
    LIST_DATA,
    MAIN_DATA,
    SPLITS,
    USUAL_PARTS,
)

Row = dict[str, Any]

PAGE = store.ROOT / "docs" / "benchmarks.md"
NEXT_FILM = "next-film"
README = store.ROOT / "README.md"
BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
UNSHOWN_SETTINGS = {"kind", "data", "rich", "scale_lam", "add_implicit_features", "init_std_dev"}


def table(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return (
        "\n".join([f"| {' | '.join(header)} |", "|---" * len(header) + "|", *lines])
        if lines
        else "Not measured."
    )


def label(name: str) -> str:
    return chart.LABELS.get(name, "Popularity" if name == "popularity" else f"`{name}`")


def settings(row: Row) -> str:
    # Of cmfrec's six penalties, the third is the one that is tuned.
    shown = {
        name: value[2] if isinstance(value, list) else value
        for name, value in row["settings"].items()
    }
    listed = ", ".join(
        f"{name}={value}" for name, value in shown.items() if name not in UNSHOWN_SETTINGS
    )
    return listed or "defaults"


def score(row: Row, stage: str) -> str:
    return f"{row[stage]:.4f}" if stage in row else ""


def time(row: Row) -> str:
    return seconds(row["seconds"]) if "seconds" in row else "not timed"


def ladders(results: Path, part: str, metric: str) -> str:
    rows = [
        [
            label(name),
            settings(row),
            score(row, "validation"),
            score(row, "test"),
            time(row),
            row["cores_used"],
        ]
        for name in store.read(results, part)
        for row in ladder(results, part, name)
    ]
    return table(
        ["Model", "Settings", f"Validation {metric}", f"Test {metric}", "Time", "Cores busy"], rows
    )


def defaults(results: Path) -> str:
    rows = []
    for name, entry in store.read(results, "accuracy").items():
        (kind, data, split), row = name.split("/"), entry["rows"][0]
        rows.append([data, split, label(kind), score(row, "test"), time(row)])
    return table(
        ["Data", "Split", "Kind", "Test RMSE", "Time"], sorted(rows, key=lambda row: row[:2])
    )


def headlines(results: Path) -> str:
    def cell(side: Headline | None) -> str:
        return f"{side.mean:.3f} in {seconds(side.seconds, 2)}" if side else "not measured"

    rows = []
    for kind, (part, peers) in HEADLINES.items():
        ours, theirs = headline(results, part, kind), headline(results, part, *peers)
        mark = "RMSE (lower is better)" if part == "race" else "nDCG@10 (higher is better)"
        peer = f"{label(theirs.name)}: " if theirs else ""
        rows.append([label(kind), mark, cell(ours), peer + cell(theirs)])
    return table(["Model", "Score", "This course", "Best library run for that model"], rows)


def splits(results: Path) -> str:
    rows = [
        [label(name), settings(side._asdict()), *(f"{s:.4f}" for s in [*side.scores, side.mean])]
        for kind, (part, peers) in HEADLINES.items()
        for name in (kind, *peers)
        if (side := headline(results, part, name))
    ]
    return table(["Model", "Settings", *(f"Split {split}" for split in SPLITS), "Mean"], rows)


def sooner(results: Path) -> str:
    pairs = [(kind, peer) for kind in ("mf", "als") for peer in HEADLINES[kind][1]]
    rows = [
        [*map(label, pair), comparisons.time_to_score(*(ladder(results, "race", n) for n in pair))]
        for pair in [("mf", "fastbook"), *pairs]
    ]
    return table(["Model", "Peer", "How much sooner: test RMSE and time, ours first"], rows)


def lists(results: Path) -> str:
    found = {name: entry["rows"][0] for name, entry in store.read(results, "lists").items()}
    rows = []
    for kind in dict.fromkeys(name.split("/")[0] for name in found):
        runs = [found.get(f"{kind}/{data}", {}) for data in LIST_DATA]
        obscure = max(run.get("obscure", 0) for run in runs)
        rows.append([label(kind), *(score(run, "test") for run in runs), f"{obscure:.0%}"])
    return table(["Model", *LIST_DATA, "Most lists that share one little-known film"], rows)


def next_film(results: Path) -> str:
    rows = []
    for kind in "recent", "sequence":
        runs = [
            row for split in SPLITS for row in store.rows(results, NEXT_FILM, f"{kind}/{split}")
        ]
        if len(runs) == len(SPLITS):
            scores = [run["test"] for run in runs]
            shown = (f"{each:.4f}" for each in [*scores, mean(scores)])
            rows.append([label(kind), *shown, time(runs[0])])
    return table(
        ["Model", *(f"Split {split}" for split in SPLITS), "Mean", "Time on split 0"], rows
    )


def next_race(results: Path) -> str:
    """Our budgets, and RecTools at its best moment."""
    entries, rows = store.read(results, NEXT_FILM), []
    for name in filter(entries.__contains__, ["short", "sequence/0", *LARGE_SEQUENCES, "rectools"]):
        runs, model = entries[name]["rows"], label("sequence")
        shown = [(settings(row), row) for row in runs]
        if name == "rectools":
            best = comparisons.first_near_its_best(runs)
            model = f"RecTools {best['settings']['model']}"
            moments = ("first within 0.001 of its best", best), ("at the end", runs[-1])
            shown = [(f"{row['epochs']} epochs: {what}", row) for what, row in moments]
            shown = shown[: 1 if best is runs[-1] else 2]
        cores = entries[name]["machine"]["threads"]
        rows += [[model, what, score(row, "test"), time(row), cores] for what, row in shown]
    return table(["Model", "Settings", "Test nDCG@10", "Time", "Cores"], rows)


def climbs(results: Path, part: str, peer: str) -> str:
    entries = store.read(results, part).items()
    best = {name: max(entry["rows"], key=lambda row: row["validation"]) for name, entry in entries}
    rows = [[name, row["epochs"], score(row, "validation")] for name, row in best.items()]
    return table([peer, "Epochs", "Best validation nDCG@10"], rows)


def new_films(results: Path) -> str:
    by_split = [store.rows(results, "new-films", f"content/{split}") for split in SPLITS]
    means, rows = [], []
    for name, runs in zip(CONTENT_INPUTS, zip(*by_split, strict=False), strict=False):
        means.append(mean(run["test"] for run in runs))
        shown = [*(score(run, "test") for run in runs), f"{means[-1]:.4f}"]
        rows.append([f"`content`, {name}", *shown, f"{means[-1] / means[0]:.2f}x", time(runs[0])])
    if climb := store.rows(results, "new-films", "lightfm"):
        best = comparisons.first_near_its_best(climb)
        name = f"LightFM, all columns, {best['epochs']} epochs"
        rows.append([name, score(best, "test"), "", "", "", "", time(best)])
    splits = [f"Split {split}" for split in SPLITS]
    return table(["Model", *splits, "Mean", "Over the first row", "Time on split 0"], rows)


def index(results: Path) -> str:
    runs = store.rows(results, "index", "usearch")
    rows = [
        [
            f"Index, {run['trails']} trails" if run["trails"] else "Exact",
            f"{run['found']:.1%}",
            f"{1000 * run['seconds']:.2f} ms",
            f"{runs[0]['seconds'] / run['seconds']:.0f}x",
        ]
        for run in runs
    ]
    built = f"\n\nBuilding the index took {seconds(runs[-1]['build'])}." if runs else ""
    return table(["Search", "Share of the top 100", "One request", "Quicker by"], rows) + built


def top_ten(results: Path) -> str:
    entries = store.read(results, "top-ten").items()
    rows = [
        [label(name), settings(row), time(row)] for name, entry in entries for row in entry["rows"]
    ]
    return table(["Model", "Settings", "Time"], rows)


def load(results: Path) -> str:
    entries = store.read(results, "load").items()
    rows = [
        [name, f"{row['ratings']:,}", time(row)] for name, entry in entries for row in entry["rows"]
    ]
    return table(["Data", "Ratings", "Time"], rows)


def waits(results: Path) -> str:
    rows = [[row["call"], time(row)] for row in store.rows(results, "waits", MAIN_DATA)]
    return table(["Call", "Time"], rows)


def calls(results: Path) -> str:
    columns = [store.rows(results, "calls", name) for name in CALL_TABLES]
    rows = [[each[0]["call"], *map(time, each)] for each in zip(*columns, strict=False)]
    return table(["Call", *CALL_TABLES], rows)


def port(results: Path) -> str:
    rows = [
        [
            row["settings"]["epochs"],
            score(row, "training"),
            score(row, "test"),
            time(row),
        ]
        for row in store.rows(results, "port", "port")
    ]
    return table(["Epochs", "Training RMSE", "Held-out RMSE", "Time"], rows)


def costs(results: Path, part: str, names: dict[str, str], sizes: Collection[str]) -> str:
    def cell(step: str, size: str) -> str:
        found = store.rows(results, part, f"{step}/{size}")
        return f"{seconds(found[0]['seconds'])}; {found[0]['peak_gb']:.1f} GB" if found else ""

    rows = [[name, *(cell(step, size) for size in sizes)] for step, name in names.items()]
    header = ["", *(f"{GROWTH_SIZES[size] // 10**6} million" for size in sizes)]
    return table(header, [row for row in rows if any(row[1:])])


def growth(results: Path) -> str:
    names = {"load": "Loading"} | {
        kind: f"`{kind}`, {settings({'settings': budget})}"
        for kind, budget in GROWTH_BUDGETS.items()
    }
    return costs(results, "growth", names, GROWTH_SIZES)


def full_fits(results: Path) -> str:
    return costs(results, "full-fits", {kind: label(kind) for kind in kind_names()}, FULL_FIT_SIZES)


def sparse(results: Path) -> str:
    rows = [[row["call"], time(row)] for row in store.rows(results, "sparse", "bayes")]
    return table(["Table", "`bayes`"], rows)


def gpu(results: Path) -> str:
    entries = store.read(results, "gpu")
    rows, hosts = [], set()
    for kind, metric in GPU_KINDS.items():
        if not (card := entries.get(f"{kind}/cuda")) or not (host := entries.get(f"{kind}/cpu")):
            continue
        slow, quick = host["rows"][0], card["rows"][0]
        times = time(slow), time(quick), f"{slow['seconds'] / quick['seconds']:.1f}x"
        mark = "RMSE" if metric == "rmse" else "nDCG@10"
        rows.append([label(kind), *times, mark, score(slow, "test"), score(quick, "test")])
        line = "{gpu} and {threads} cores of {processor}, with torch {torch}, on {date}."
        hosts.add(line.format(**card["machine"], **card["versions"], date=card["date"]))
    header = ["Kind", "CPU", "GPU", "Sooner", "Test score", "On the CPU", "On the GPU"]
    return "\n\n".join([*sorted(hosts), table(header, rows)])


def tuning(results: Path) -> str:
    rows = []
    for name, entry in store.read(results, "tune").items():
        pick = min if GRIDS[name].metric == "rmse" else max
        best = pick(entry["rows"], key=lambda row: row["validation"])
        rows.append([label(name), len(entry["rows"]), settings(best), score(best, "validation")])
    return table(["Peer", "Runs", "Best settings", "Validation score"], rows)


def machine(results: Path) -> str:
    entries = [entry for part in USUAL_PARTS for entry in store.read(results, part).values()]
    line = "- **Machine.** {processor}, {memory_gib} GiB, {system}, Python {python}."
    lines = sorted({line.format(**entry["machine"]) for entry in entries if "machine" in entry})
    versions = {pair for entry in entries for pair in entry["versions"].items()}
    listed = ", ".join(f"{name} {version}" for name, version in sorted(versions))
    return "\n".join([*lines, f"- **Versions.** {listed}."]) if lines else "Not measured."


BLOCKS = [
    *(headlines, splits, sooner, defaults, lists, top_ten),
    *(next_film, next_race, new_films, index),
    *(load, waits, calls, port, growth, full_fits, sparse, gpu, tuning, machine),
]


def fill(page: str, results: Path) -> str:
    """`page` with each generated block written afresh."""
    blocks = {block.__name__: block(results) for block in BLOCKS}
    blocks["race"] = ladders(results, "race", "RMSE")
    blocks["ranking"] = ladders(results, "ranking", "nDCG@10")
    blocks["next_tuning"] = climbs(results, "tune-next", "RecTools")
    blocks["new_tuning"] = climbs(results, "tune-new", "LightFM")
    return BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]]}\n{found[3]}", page)


def write(results: Path, docs: Path) -> None:
    docs.mkdir(parents=True, exist_ok=True)
    page = docs / PAGE.name
    page.write_text(fill(PAGE.read_text(encoding="utf-8"), results), encoding="utf-8")
    print(f"Wrote {page}")
    if docs == PAGE.parent:
        README.write_text(fill(README.read_text(encoding="utf-8"), results), encoding="utf-8")
    if entries := store.read(results, "race"):
        first = next(iter(entries.values()))
        caption = (
            f"MovieLens ({first['data']}), 10% held out; {first['machine']['threads']} CPU cores. "
            "A line joins one model's budgets, from small to large."
        )
        image = docs / "images" / "benchmark.png"
        chart.draw({name: entry["rows"] for name, entry in entries.items()}, caption, image)
        print(f"Wrote {image}")
