from rxnsdk.targets import Adapter
from rxnsdk_adapters import LABS

ADAPTER = Adapter(write=str, lab=LABS / "xdl.toml", lab_kind="xdl")
