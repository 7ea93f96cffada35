from rxnsdk.targets import Adapter
from rxnsdk_adapters import LABS

ADAPTER = Adapter(write=str, lab=LABS / "pylabrobot.toml", lab_kind="pylabrobot")
