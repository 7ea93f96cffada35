"""What every check looks at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import rxnsdk_actions as act
from rxnsdk.chemistry import Reagent, Stage, Substances
from rxnsdk_actions import Finding
from rxnsdk_actions.findings import Severity


@dataclass(frozen=True)
class Subject:
    """A procedure, with the state of its vessel at each action."""

    procedure: act.Procedure
    table: Substances
    stages: Sequence[Stage]

    def steps(self) -> Iterator[tuple[int, act.Action, Stage]]:
        for index, action in enumerate(self.procedure.actions):
            yield index, action, self.stages[index]

    @cached_property
    def inputs(self) -> list[tuple[int, act.Chemical, Reagent]]:
        """Every chemical that meets the mixture, with its action's index."""
        return [
            (index, chemical, self.table.resolve(chemical))
            for index, action in enumerate(self.procedure.actions)
            if not isinstance(action, act.Yield | act.Purify | act.NoAction)
            for part in action.expand() or (action,)
            for chemical in part.all_chemicals()
        ]

    def finding(
        self,
        code: str,
        severity: Severity,
        message: str,
        remedy: str,
        index: int,
        about: act.Chemical | act.Quantity | None = None,
    ) -> Finding:
        """A finding on an action, or on one of its values."""
        span = (about and about.span) or self.procedure.actions[index].span
        return Finding(
            code=code, severity=severity, message=message, remedy=remedy, action=index, span=span
        )
