"""Findings in the order, and with the grouping, in which people read them."""

import shutil
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rxnsdk_actions import Finding

SEVERITIES = ("error", "warning", "note")
_MOST_WELLS_NAMED = 12


@dataclass
class Grouped:
    """One finding, and every reaction that it holds for."""

    finding: Finding
    reactions: list[str] = field(default_factory=list)

    def place(self, *, name_reactions: bool) -> str:
        """Where it applies, such as "action 3, A1, B1"."""
        parts = [] if self.finding.action is None else [f"action {self.finding.action}"]
        if name_reactions and self.reactions:
            parts.append(name_wells(self.reactions))
        return ", ".join(parts)


def name_wells(wells: Sequence[str]) -> str:
    """The wells by name, or the first few of many."""
    more = len(wells) - _MOST_WELLS_NAMED
    return " ".join(wells[:_MOST_WELLS_NAMED]) + (f" and {more} more" if more > 0 else "")


def group_findings(findings: Iterable[Finding]) -> list[Grouped]:
    """The gravest first. What is said alike of many wells is said once."""
    groups: dict[tuple[object, ...], Grouped] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        key = (finding.severity, finding.code, finding.message, finding.action)
        group = groups.setdefault(key, Grouped(finding))
        if finding.reaction is not None and finding.reaction not in group.reactions:
            group.reactions.append(finding.reaction)
    return list(groups.values())


def printable(text: str) -> str:
    """Text with no control characters, which a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def findings_as_text(findings: Sequence[Finding]) -> str:
    """A paragraph for each finding: severity, code, place and message, then the remedy."""
    on_plate = any(finding.reaction and finding.reaction[0].isupper() for finding in findings)
    wrapper = textwrap.TextWrapper(
        width=shutil.get_terminal_size((10_000, 0)).columns,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    lines = []
    for group in group_findings(findings):
        finding, place = group.finding, group.place(name_reactions=on_plate)
        head = f"{finding.severity} [{finding.code}]{' ' if place else ''}{place}"
        lines.append(wrapper.fill(f"{head}: {finding.message}"))
        if finding.remedy:
            lines.append(wrapper.fill(f"    → {finding.remedy}"))
    return printable("\n".join(lines))
