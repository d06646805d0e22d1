"""`baserate mood`."""

import argparse
from pathlib import Path

from baserate.cli.options import Options, add_sheet_option, by_name
from baserate.errors import InputError

SUMMARY = "Where a mood score stands, and whether it has changed."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "words",
        nargs="*",
        metavar="SCALE NAME=SUM",
        help="dass, dass-21, hads, panas, phq-9, sad or your own; then sums, such as anxiety=14",
    )
    add("--items", metavar="ANSWERS", help="item answers in order, such as 1,0,,2 (one is blank)")
    add(
        "--on",
        action="append",
        nargs="+",
        metavar=("DATE", "NAME=SUM"),
        help="an occasion's date, then its sums or its item answers; repeat for each",
    )
    add("--scores", dest="people", metavar="FILE", help="a spreadsheet of people: items or sums")
    add("--missing", metavar="CODES", help="codes for a missing value in a file, such as 7,9")
    add_sheet_option(add)
    add("--sex", help="female or male; or column, to take it from the spreadsheet")
    add("--doubled", action="store_true", help="the DASS-21 sums were doubled")
    add("--norms", metavar="FILE", help="your own: columns raw and count, or one of raw scores")
    add("--norms-column", metavar="NAME", help="the column of that file with the raw scores")
    add("--save-scale", type=Path, metavar="FILE", help="also export the scale, as .json")
    add("--interval", choices=("bayes", "classical", "mid-p"), help="default: bayes")
    add("--level", help="95 (the default), or 90 for one-sided 95%% limits")
    add("--sd", action="append", metavar="NAME=SD", help="your own SD for reliable change")
    add("--reliability", action="append", metavar="NAME=R", help="your own reliability for it")
    add("--no-norm-summary", action="store_false", dest="norm_summary", help="hide that table")
    add("--conversion-table", action="store_true", help="add every score's percentile rank")


def keywords(options: Options) -> Options:
    words = options.pop("words", [])
    scale = words.pop(0) if words and "=" not in words[0] else None
    occasions: dict[str, dict[str, str] | str] = {}
    for date, *rest in options.pop("on", ()):
        if date in occasions:
            raise InputError(f"Two occasions are dated {date}.")
        as_sums = any("=" in word for word in rest)
        occasions[date] = by_name(rest, "anxiety=14") if as_sums else " ".join(rest)
    for option in ("sd", "reliability"):
        options[option] = by_name(options.get(option, ()), "anxiety=0.8")
    return {
        "scale": scale,
        "scores": by_name(words, "anxiety=14"),
        "occasions": occasions,
        **options,
    }
