import pytest

from rxnsdk.actions import Duration, Quantity, Temperature


@pytest.mark.parametrize(
    ("words", "value", "upper", "unit"),
    [
        ("640 µL", 0.64, None, "mL"),
        ("1,250 mg", 1.25, None, "g"),
        ("2,75 g", 2.75, None, "g"),
        ("0.02 mol", 20, None, "mmol"),
        ("−15 to −10 °C", -15, -10, "degC"),
        ("70-75 °C", 70, 75, "degC"),
        ("2 h 15 min", 8100, None, "s"),
        ("two and a half hours", 9000, None, "s"),
        ("500 mM", 0.5, None, "mol/L"),
        ("1.2 equiv", 1.2, None, "equiv"),
    ],
)
def test_words_give_a_number_in_one_unit(words, value, upper, unit):
    quantity = Quantity(words)
    assert (quantity.value, quantity.upper, quantity.unit) == (value, upper, unit)
    assert quantity.text == words


@pytest.mark.parametrize("words", ["overnight", "room temperature", "0 5 mmol", "a little"])
def test_no_number_is_made_up(words):
    assert Quantity(words).value is None


def test_a_typed_quantity_refuses_another_dimension():
    with pytest.raises(ValueError, match="not a temperature"):
        Temperature("5 mL")
    with pytest.raises(ValueError, match="not a duration"):
        Duration("5 g")
