import argparse
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks import advice, app, exploring, files, preparation, quality, speed

WITH_DATA = {
    "optima": quality.optima,
    "sets": quality.sets,
    "real": quality.real,
    "unseen": quality.unseen,
    "advice": advice.public,
    "thresholds": advice.thresholds,
    "no-range": advice.no_range,
    "ranges": advice.ranges,
    "tables": files.tables,
    "labelled": preparation.labelled,
    "shapes": preparation.shapes,
    "smallest": preparation.smallest,
}
GENERATED = {
    "noise": advice.noise,
    "mixtures": advice.mixtures,
    "advice-time": advice.cost,
    "ungrouped": quality.ungrouped,
    "small-k": quality.small_k,
    "sweep": speed.sweep,
    "single": speed.single,
    "lloyd": speed.lloyd,
    "embeddings": speed.embeddings,
    "scale": speed.scale,
    "csv": files.csv,
    "wide": files.wide,
    "large": files.large,
    "untuned": preparation.untuned,
    "mixed": preparation.mixed,
    "rows": exploring.rows,
    "describing": exploring.describing,
    "launch": app.launch,
    "keys": app.keys,
    "link": app.link,
    "actions": app.actions,
    "soak": app.soak,
}

parser = argparse.ArgumentParser(prog="make bench", description="Prints Markdown tables.")
parser.add_argument(
    "--data", type=Path, help="a folder with clusters/, labelled/, optima/ and tables/"
)
parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(WITH_DATA | GENERATED)}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - {*WITH_DATA, *GENERATED}:
    parser.error(f"there is no benchmark named {unknown.pop()}")
data = arguments.data and arguments.data.resolve()

for name in arguments.names or WITH_DATA | GENERATED:
    print(f"\n## {name}\n", flush=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        if name in GENERATED:
            GENERATED[name]()
        elif data:
            WITH_DATA[name](data)
        else:
            print("Skipped: it needs the public sets, as in `make bench DATA=folder`.")
