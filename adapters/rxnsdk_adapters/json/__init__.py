from rxnsdk.plans import Plan
from rxnsdk.targets import Adapter

ADAPTER = Adapter(write=Plan.to_json, suffix=".json")
