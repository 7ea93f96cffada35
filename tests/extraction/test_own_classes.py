import rxnsdk
from examples.centrifuge import TEXT, Centrifuge
from rxnsdk import actions
from rxnsdk.actions import Action, Chemical, Duration, InvalidAction
from tests.support import codes


class Scavenge(Action):
    """Stir with a scavenger resin."""

    cues = ("stirred with [Chemical] as scavenger", "scavenged")
    resin: Chemical
    duration: Duration | None = None


class Vortex(actions.Stir):
    """Mix briefly."""

    cues = ("whirled",)

    def expand(self):
        return [actions.Stir(duration=self.duration)]


def test_a_class_is_found_by_its_cues_and_filled_in_by_its_fields():
    spin = rxnsdk.extract(TEXT, extra_actions=[Centrifuge]).actions[-1]
    assert (type(spin), spin.speed.value, spin.duration.value) == (Centrifuge, 4000, 600)
    assert isinstance(rxnsdk.extract(TEXT).actions[-1], InvalidAction)


def test_cues_match_in_any_tense_and_a_force_is_no_mass():
    procedure = rxnsdk.extract("Spin down at 3000 × g for 2 min.", extra_actions=[Centrifuge])
    assert procedure.to_notation() == "CENTRIFUGE at 3000 × g for 2 min."
    assert procedure.actions[0].speed.value is None


def test_a_longer_cue_takes_a_built_in_verb_only_where_all_of_it_matches():
    def read(text):
        return rxnsdk.extract(text, extra_actions=[Scavenge]).actions[-1]

    assert read("It was stirred with thiourea (1 g) as scavenger for 1 h.").resin.name == "thiourea"
    assert read("It was stirred with thiourea (1 g) for 1 h.").type == "Stir"


def test_a_clause_that_does_not_fit_the_class_is_reported():
    procedure = rxnsdk.extract("The mixture was scavenged.", extra_actions=[Scavenge])
    assert isinstance(procedure.actions[0], InvalidAction)
    assert "unread-text" in codes(procedure)


def test_a_class_with_a_built_in_name_replaces_it_for_that_call():
    class Stir(actions.Stir):
        note: str = "ours"

    (action,) = rxnsdk.extract("It was stirred for 2 h.", extra_actions=[Stir]).actions
    assert (type(action), action.duration.value) == (Stir, 7200)
    assert type(rxnsdk.extract("It was stirred.").actions[0]) is actions.Stir


def test_a_users_class_is_the_operators_unless_it_expands():
    text = "Water (2 mL) was added. It was whirled for 1 min. It was centrifuged for 2 min."
    plan = rxnsdk.plan(rxnsdk.extract(text, extra_actions=[Vortex, Centrifuge]))
    assert [step.by for step in plan.steps if step.action] == ["robot", "operator"]


def test_patterns_add_cues_to_built_in_classes():
    text = "The mixture was jiggled for 5 min."
    assert rxnsdk.extract(text, patterns={"Stir": ["jiggled"]}).to_notation() == "STIR for 5 min."
