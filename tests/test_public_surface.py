"""What programs may rely on. A release adds to this, and never takes from it."""

import dataclasses
import inspect
from importlib import import_module

import pytest

from rxnsdk.cli.main import build_parser
from rxnsdk.targets import Adapter

NAMES = {
    "rxnsdk": """LLM Error Finding Lab Library Plan Procedure caption check emit extract
        extract_corpus extract_document load_actions plan predict report simulate""",
    "rxnsdk.actions": """PH Acidity Action Add Addition Chemical CollectLayer Concentrate
        Conditioning Degas DrySolid DrySolution Duration Extract Filter Finding
        FollowOtherProcedure InvalidAction Isolation LayerSeparation MakeSolution Material
        Microwave Mixture NoAction NonStep OtherLanguage Partition PhaseSeparation Pressure
        Procedure Purify Quantity Quench Recrystallize Reflux Separation SetTemperature Sonicate
        Stir Temperature Triturate UnknownAction Vessel Volume Wait Wash Yield""",
    "rxnsdk.evaluation": "Equivalence Evaluation evaluate",
    "rxnsdk.testing": "assert_runs",
    "rxnsdk.targets": "Adapter Protocol",
    "rxnsdk_adapters.json": "ADAPTER schema validate",
    "rxnsdk_adapters.pylabrobot.runner": "RunFailed RunRecord build_deck run",
}
PARAMETERS = {
    "extract": "text * llm extra_actions patterns rephrase compare",
    "extract_corpus": "paths output * document jobs ray id_column text_column restart options",
    "check": "procedure * substances extra_checks",
    "plan": "procedure * lab scale vary overrides mode sample substances extra_checks",
    "simulate": "plan",
    "emit": "plan target * accept_predicted strict options",
    "predict": "reaction * library names llm adapter k seed",
    "caption": "reaction * library names llm adapter k seed",
    "report": "subject * title plan_options",
    "LLM": """model * base_url api_key timeout retries max_concurrency context_tokens
        max_reply_tokens grammar cache""",
}
PLANNING = "--lab --scale --vary --sample --mode --overrides --questions --save-plan --procedure"
FLAGS = {
    "extract": "--format -o --llm --actions --patterns --document --jobs --ray --restart",
    "check": "--format --strict --substances",
    "simulate": f"{PLANNING} --format --strict -o",
    "compile": f"{PLANNING} --target --strict -o --sheet --option --accept-predicted",
    "report": f"{PLANNING} -o --title",
    "predict": "--library --llm --name --adapter --k --seed --format -o",
    "caption": "--library --llm --name --adapter --k --seed --format -o",
    "index": "-o --append --replace --fingerprint --jobs --ray",
}


@pytest.mark.parametrize("name", NAMES)
def test_names(name):
    module = import_module(name)
    assert sorted(module.__all__) == sorted(NAMES[name].split())
    assert all(hasattr(module, member) for member in module.__all__)


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters(name):
    parameters = inspect.signature(getattr(import_module("rxnsdk"), name)).parameters.values()
    leading, _, options = PARAMETERS[name].partition("*")
    assert [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD] == leading.split()
    assert {p.name for p in parameters} >= set(options.split())


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    assert set(capsys.readouterr().out.replace(",", " ").split()) >= set(FLAGS[command].split())


def test_the_adapter_interface():
    fields = [field.name for field in dataclasses.fields(Adapter)]
    assert fields == ["write", "suffix", "lab", "lab_kind", "check"]
