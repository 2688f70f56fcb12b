"""The sortbench-plot command."""

import argparse
import sys
from pathlib import Path

from .figures import draw_all
from .results import BadResults, load


def main() -> int:
    parser = argparse.ArgumentParser(prog="sortbench-plot", description="Figures from sortbench's result files.")
    commands = parser.add_subparsers(dest="command", required=True)
    draw = commands.add_parser("draw", help="draw every figure that the results allow, as PNG and PDF")
    draw.add_argument("folders", nargs="+", type=Path, help="runs, or folders that hold runs at any depth")
    draw.add_argument("--out", type=Path, help="default: figures/ in the first folder")
    args = parser.parse_args()
    try:
        for path in draw_all(load(args.folders), args.out or args.folders[0] / "figures"):
            print(path)
    except (BadResults, OSError) as error:
        print(f"sortbench-plot: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
