from rxnsdk.targets import Adapter
from rxnsdk_adapters import LABS

OT2 = Adapter(write=str, lab=LABS / "opentrons-ot2.toml", lab_kind="opentrons-ot2")
FLEX = Adapter(write=str, lab=LABS / "opentrons-flex.toml", lab_kind="opentrons-flex")
