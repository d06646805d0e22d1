"""The colours of a report: light for paper, and dark for a dark screen."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Palette:
    paper: str
    ink: str
    faint_ink: str
    accent: str
    second_accent: str
    middle: str
    soft: str
    shade: str
    alert: str


LIGHT = Palette(
    paper="#ffffff",
    ink="#1a1a1a",
    faint_ink="#555555",
    accent="#17456e",
    second_accent="#b4651e",
    middle="#8d98a3",
    soft="#b9c4ce",
    shade="#e9eef3",
    alert="#fdeecb",
)
DARK = Palette(
    paper="#202225",
    ink="#e8e8e8",
    faint_ink="#b0b4b9",
    accent="#8fc1f0",
    second_accent="#e8a765",
    middle="#7d8791",
    soft="#59636e",
    shade="#30363d",
    alert="#55431a",
)
