"""Refits the weights of a cost model to timed candidates, and reports its regret.

librett-bench --seed 101 --mode candidates --repeats 3 --csv fit.csv
cmake --build build --target librett-cost-terms
python planner/refit/refit.py build/bin/librett-cost-terms fit.csv --device H100 --write
"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

import numpy as np

import gpu_model
import host_model
from timings import Floats, Timings, read_timings


def report(title: str, predicted: Floats, timings: Timings) -> None:
    order = np.lexsort((predicted, timings.case))
    chosen = order[np.unique(timings.case[order], return_index=True)[1]]
    regret = timings.seconds[chosen] / timings.best() - 1
    print(f"{title}: {len(regret)} cases, regret mean {regret.mean():.1%}; the worst are")
    for case in np.argsort(-regret)[:5]:
        print(f"  {regret[case]:6.1%}  {timings.names[case]}")


def with_weights(source: str, pattern: re.Pattern[str], weights: Floats) -> str:
    texts = (f"{round(weight, 4):.3g}" for weight in weights)
    return pattern.sub(
        lambda term: term[1] + ", ".join(next(texts) for _ in term["weights"].split(",")), source
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the path of librett-cost-terms")
    parser.add_argument("csv", nargs="+", help="timings to fit")
    parser.add_argument("--check", nargs="+", help="timings to report on, but not to fit")
    parser.add_argument(
        "--device", default="H100", help="the described GPU that was timed, or host"
    )
    parser.add_argument("--write", action="store_true", help="rewrite the weights, not print them")
    parser.add_argument("--weights", type=Path, help="their file, if not the model's weights.def")
    options = parser.parse_args()

    model = host_model if options.device == "host" else gpu_model
    file = options.weights or model.WEIGHTS_FILE
    source = file.read_text(encoding="utf-8")
    start = ",".join(term["weights"] for term in model.WEIGHTS.finditer(source)).split(",")
    timings = read_timings(options.program, options.device, options.csv)
    weights = model.fit(np.array(start, dtype=float), timings)
    text = with_weights(source, model.WEIGHTS, weights)
    if options.write:
        file.write_text(text, encoding="utf-8")
    else:
        print(text)
    report("Fitted", model.predict(weights, timings.terms), timings)
    if options.check:
        unseen = read_timings(options.program, options.device, options.check)
        report("Not fitted", model.predict(weights, unseen.terms), unseen)


if __name__ == "__main__":
    main()
