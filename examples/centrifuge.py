"""An action of your own. With OPENAI_BASE_URL and MODEL set, a language model reads it too."""

import os

import rxnsdk
from rxnsdk.actions import Action, Duration, Quantity


class Centrifuge(Action):
    """Spin the mixture to settle its solids."""

    cues = ("centrifuged", "spun down")
    notation = "CENTRIFUGE[ at {speed}][ for {duration}]"

    speed: Quantity | None = None
    duration: Duration | None = None


TEXT = "Water (2 mL) was added and the suspension was centrifuged at 4000 rpm for 10 min."

if __name__ == "__main__":
    print(rxnsdk.extract(TEXT, extra_actions=[Centrifuge]).to_notation())
    if "MODEL" in os.environ:
        llm = rxnsdk.LLM(os.environ["MODEL"])
        print(rxnsdk.extract(TEXT, extra_actions=[Centrifuge], llm=llm).to_notation())
