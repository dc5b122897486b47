"""Copy the landscapes dataset's drawn sketches, and add a `coloured` style for `evaluate`."""

import argparse
import shutil
from pathlib import Path

COLOURS = Path(__file__).with_suffix(".tsv")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.colours", description=__doc__)
    parser.add_argument("landscapes", type=Path)
    parser.add_argument("out", type=Path, help="the new dataset")
    options = parser.parse_args()
    drawn, coloured = (options.out / "sketches" / style for style in ("drawn", "coloured"))
    coloured.mkdir(parents=True)
    shutil.copytree(options.landscapes / "sketches" / "drawn", drawn)
    (options.out / "photos").symlink_to(options.landscapes.resolve() / "photos")
    for line in COLOURS.read_text().splitlines():
        if not line.startswith("#"):
            stem, rows = line.split("\t")
            lines = [(drawn / f"{stem}.sketch").read_text(), "@colour", *rows.split("/")]
            (coloured / f"{stem}.sketch").write_text("\n".join(lines))


if __name__ == "__main__":
    main()
