"""What a run gave, counted."""

from collections import Counter
from dataclasses import dataclass, field

from rxnsdk.extraction.corpus.rows import Outcome

MESSAGES_KEPT = 5


@dataclass
class Summary:
    """Counts over the whole output, the rows kept from an interrupted run included."""

    procedures: int = 0
    errors: int = 0
    """Rows that hold an error."""
    resumed: int = 0
    """Rows kept from an interrupted run."""
    ignored_files: int = 0
    """Files in the folders that are of no format that is read."""
    actions: Counter[str] = field(default_factory=Counter)
    findings: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By severity and code."""
    first_errors: list[str] = field(default_factory=list)
    first_remarks: list[str] = field(default_factory=list)
    remarks: int = 0
    """Findings about whole documents, such as that one holds no procedure."""

    @property
    def rows(self) -> int:
        return self.procedures + self.errors

    @property
    def ok(self) -> bool:
        """No row holds an error, and no finding is one."""
        return not self.errors and all(severity != "error" for severity, _ in self.findings)

    def count(self, outcome: Outcome) -> None:
        for row in outcome.rows:
            if row.error is None:
                self.procedures += 1
                self.actions.update(row.actions)
                self.findings.update(row.findings)
            else:
                self.errors += 1
                self.first_errors = [*self.first_errors, row.error][:MESSAGES_KEPT]
        self.remarks += len(outcome.remarks)
        self.first_remarks = [*self.first_remarks, *outcome.remarks][:MESSAGES_KEPT]

    def __str__(self) -> str:
        counts = _counted(self.procedures, "procedure"), _counted(self.errors, "error")
        lines = [f"{_counted(self.rows, 'row')}: {', '.join(counts)}."]
        if self.resumed:
            lines.append(f"Resumed after {_counted(self.resumed, 'row')} of an earlier run.")
        if self.ignored_files:
            lines.append(f"Left out {_counted(self.ignored_files, 'file')} of other formats.")
        findings = {f"{code} ({level})": n for (level, code), n in self.findings.most_common()}
        for heading, table in ("Actions", dict(self.actions.most_common())), ("Findings", findings):
            width = max(map(len, table), default=0)
            lines += [f"{heading}:" if table else f"{heading}: none"]
            lines += [f"  {name:<{width}} {count:>9,}" for name, count in table.items()]
        lines += _listed("Errors", self.first_errors, self.errors)
        lines += _listed("Documents", self.first_remarks, self.remarks)
        return "\n".join(lines)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(heading: str, first: list[str], total: int) -> list[str]:
    more = [f"and {total - len(first):,} more"] if total > len(first) else []
    return [f"{heading}:", *(f"  {line}" for line in first + more)] if total else []
