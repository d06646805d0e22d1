"""The `baserate` command."""

import argparse
import json
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from baserate.analyses import TITLES, load_analysis
from baserate.cli.options import Options
from baserate.errors import InputError
from baserate.text import capitalised
from baserate.version import __version__

if TYPE_CHECKING:
    from baserate.analyses.base import Outcome


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{capitalised(message)}. See `{self.prog} --help`.")


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    formats = ".pdf, .docx, .html, .xlsx, .csv or .txt"
    add("-o", "--output", type=Path, metavar="FILE", help=f"write the report: {formats}")
    add("--json", action="store_true", help="print the unrounded result as JSON")
    add("--charts", type=Path, metavar="FILE", help="write each chart, numbered: .png or .svg")


def _add_case_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("case").add_argument
    add("--label", help="a case label for the top of every page")
    add("--date", help="the date to show in the report")
    add("--notes", help="your own notes, for the end of the report")
    add("--save-case", type=Path, metavar="FILE", help="also save a case file")


def _parsers() -> dict[str, argparse.ArgumentParser]:
    """The top parser under "", and each subcommand's under its name."""
    top = _Parser(
        prog="baserate",
        description="How unusual is this set of scores? With no command, the window opens.",
    )
    top.add_argument("--version", action="version", version=f"Baserate {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        # An option that is not given is left out, so that the library's default applies.
        return commands.add_parser(
            name,
            help=summary,
            description=summary,
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,
        )

    for name in TITLES:
        module = import_module(f"baserate.cli.{name}")
        module.add_arguments(parser := command(name, module.SUMMARY))
        _add_case_options(parser)
        _add_output_options(parser)
    (run := command("run", "Recompute a saved case.")).add_argument(
        "case", type=Path, metavar="CASE"
    )
    _add_output_options(run)
    command("open", "Start the window on a saved case.").add_argument(
        "case", type=Path, metavar="CASE"
    )
    command("self-test", "Check that every analysis, format and page works on this machine.")
    return {"": top, **commands.choices}


def parse_command(words: list[str]) -> tuple[str, Options]:
    parsers = _parsers()
    if not (words and words[0] and words[0] in parsers):
        if len(words) == 1 and words[0].lower().endswith(".baserate"):  # from a file manager
            return "open", {"case": Path(words[0])}
        parsers[""].parse_args(words)
        return "open", {}
    joined: list[str] = []
    for word in words[1:]:  # argparse would take "-99,999" for an option
        if (
            joined
            and re.fullmatch(r"--[a-z-]+", joined[-1])
            and re.match(r"-[\d.]*[,;]|-[\d.]+%", word)
        ):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    # Intermixed, so that scores may stand on both sides of an option.
    return words[0], vars(parsers[words[0]].parse_intermixed_args(joined))


def _analyse(command: str, options: Options) -> "Outcome[Any]":
    from baserate.files.cases import read_case, recompute, save_case

    if command == "run":
        return recompute(read_case(options["case"]))
    about = {name: options.pop(name, "") for name in ("label", "date", "notes")}
    case, battery, scale = (
        options.pop(f"save_{what}", None) for what in ("case", "battery", "scale")
    )
    keywords = import_module(f"baserate.cli.{command}").keywords(options)
    draft = replace(import_module(f"baserate.library.{command}").make_draft(**keywords), **about)
    outcome = load_analysis(command).run(draft)
    if case:
        save_case(case, command, draft, outcome.result)
    if battery or scale:
        from baserate.files.own_norms import BATTERIES, SCALES

        if scale:
            SCALES.export(draft.scale, scale)
        else:
            derived = getattr(outcome.result, "reference", None)
            BATTERIES.export((derived or draft).battery, battery)
    return outcome


def _answer(command: str, options: Options) -> None:
    from baserate.analyses.base import as_plain_data
    from baserate.files.exports import check_chart_format, save_charts, save_report
    from baserate.report.writers import check_format, write_report

    output, charts, as_json = (options.pop(name, None) for name in ("output", "charts", "json"))
    if output:
        check_format(output.suffix)
    for target in filter(None, (output, options.get("save_case"))):
        _refuse_to_overwrite_input(target, options)
    if charts:
        check_chart_format(charts)
    outcome = _analyse(command, options)
    if output:
        save_report(outcome.report, output)
    if charts:
        save_charts(outcome.report, charts)
    if outcome.warning and (output or as_json):
        print(f"baserate: {outcome.warning}", file=sys.stderr)
    if as_json:
        print(json.dumps(as_plain_data(outcome.result), allow_nan=False))
    elif not output:
        sys.stdout.buffer.write(write_report(outcome.report, ".txt"))
    sys.stdout.flush()


def _refuse_to_overwrite_input(output: Path, options: Options) -> None:
    files = (options.get(name) for name in ("scores", "people", "norms", "controls_file", "case"))
    for source in filter(None, [*files, *options.get("sources", ())]):
        if os.path.realpath(source) == os.path.realpath(output):
            raise InputError(f"{output.name} is also an input. Write to another file.")


def _explain(error: InputError) -> str:
    offers = (
        f" {offer.label}: add --{offer.option}" + (f' "{offer.value}".' if offer.value else ".")
        for offer in error.offers
    )
    return f"baserate: {error.message}{''.join(offers)}"


def main(argv: Sequence[str] | None = None) -> int:
    try:
        command, options = parse_command(list(sys.argv[1:] if argv is None else argv))
        if command == "open":
            from baserate.gui.app import start

            return start(options.get("case"))
        if command == "self-test":
            from baserate.cli.self_test import self_test

            return self_test()
        _answer(command, options)
    except InputError as error:
        print(_explain(error), file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
