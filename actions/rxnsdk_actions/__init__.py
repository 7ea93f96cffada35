"""The vocabulary of rxnsdk. Users import it as `rxnsdk.actions`."""

from rxnsdk_actions.action import Action
from rxnsdk_actions.additions import PH, Add, Addition, MakeSolution, Quench
from rxnsdk_actions.conditioning import (
    Conditioning,
    Degas,
    Microwave,
    Reflux,
    SetTemperature,
    Sonicate,
    Stir,
    Wait,
)
from rxnsdk_actions.errors import Error, InputError
from rxnsdk_actions.findings import Finding, Severity
from rxnsdk_actions.isolation import (
    Concentrate,
    DrySolid,
    DrySolution,
    Isolation,
    Purify,
    Recrystallize,
    Triturate,
    Yield,
)
from rxnsdk_actions.materials import Chemical, Material, Mixture, Vessel
from rxnsdk_actions.non_steps import (
    FollowOtherProcedure,
    InvalidAction,
    NoAction,
    NonStep,
    OtherLanguage,
    UnknownAction,
)
from rxnsdk_actions.procedure import Procedure
from rxnsdk_actions.quantities import Acidity, Duration, Pressure, Quantity, Temperature, Volume
from rxnsdk_actions.separations import (
    CollectLayer,
    Extract,
    Filter,
    LayerSeparation,
    Partition,
    PhaseSeparation,
    Separation,
    Wash,
)
from rxnsdk_actions.values import Origin, Span, Value

__all__ = [
    "PH",
    "Acidity",
    "Action",
    "Add",
    "Addition",
    "Chemical",
    "CollectLayer",
    "Concentrate",
    "Conditioning",
    "Degas",
    "DrySolid",
    "DrySolution",
    "Duration",
    "Error",
    "Extract",
    "Filter",
    "Finding",
    "FollowOtherProcedure",
    "InputError",
    "InvalidAction",
    "Isolation",
    "LayerSeparation",
    "MakeSolution",
    "Material",
    "Microwave",
    "Mixture",
    "NoAction",
    "NonStep",
    "Origin",
    "OtherLanguage",
    "Partition",
    "PhaseSeparation",
    "Pressure",
    "Procedure",
    "Purify",
    "Quantity",
    "Quench",
    "Recrystallize",
    "Reflux",
    "Separation",
    "SetTemperature",
    "Severity",
    "Sonicate",
    "Span",
    "Stir",
    "Temperature",
    "Triturate",
    "UnknownAction",
    "Value",
    "Vessel",
    "Volume",
    "Wait",
    "Wash",
    "Yield",
]
