import argparse
import collections
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks import everything
from benchmarks.everything.timing import INTERFACES, timed_actions

RULES = ("classic", "american-current", "hand-and-foot")


def main() -> None:
    parser = argparse.ArgumentParser(description=everything.__doc__)
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--rules", nargs="+", default=RULES)
    parser.add_argument("--only", default="", help="Time only the actions whose names have this word.")
    arguments = parser.parse_args()
    print("| Seconds: cold; small; large | " + " | ".join(f"`{rules}`" for rules in arguments.rules) + " |")
    print("|---" * (1 + len(arguments.rules)) + "|")
    for interface in arguments.interfaces:
        rows = collections.defaultdict(list)
        for rules in arguments.rules:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                for name, cell in (
                    process.submit(timed_actions, interface, rules, arguments.only).result().items()
                ):
                    rows[name].append(cell)
        for name, cells in rows.items():
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
