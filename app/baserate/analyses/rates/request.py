"""The input of Battery base rates."""

from dataclasses import dataclass

from baserate.analyses.battery.setup import Setup, SetupDraft, parse_setup


@dataclass(frozen=True, kw_only=True)
class RatesDraft(SetupDraft):
    compare_criteria: bool = True
    all_pairs: bool = False


@dataclass(frozen=True)
class RatesRequest:
    setup: Setup
    compare_criteria: bool = False
    all_pairs: bool = False


def parse(draft: RatesDraft) -> RatesRequest:
    return RatesRequest(parse_setup(draft), draft.compare_criteria, draft.all_pairs)
