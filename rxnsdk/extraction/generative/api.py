"""The LLM engine: rephrase, write code, validate it, and trace it to the text."""

from collections.abc import Iterator, Mapping, Sequence

from rxnsdk.errors import InputError
from rxnsdk.extraction.api import extract
from rxnsdk.extraction.generative import prompts
from rxnsdk.extraction.generative.comparison import disagreements
from rxnsdk.extraction.generative.grammar import write_grammar
from rxnsdk.extraction.generative.grounding.api import ground
from rxnsdk.extraction.generative.grounding.source import Source
from rxnsdk.extraction.generative.grounding.verbs import Lexicon
from rxnsdk.extraction.generative.passages import Passage, split_passages
from rxnsdk.extraction.generative.replies import read_rephrasing, read_reply
from rxnsdk.extraction.patterns import Patterns
from rxnsdk.llm import LLM, Message, UnusableReply
from rxnsdk.progress import track
from rxnsdk_actions import Action, Finding, Procedure
from rxnsdk_actions.vocabulary import ActionClasses, built_in_actions, vocabulary

ATTEMPTS = 3
DEMONSTRATIONS = 10
_LONGEST_PASSAGE = 4000
_LABELS_SHOWN = 12


def extract_with_llm(
    text: str,
    *,
    llm: LLM,
    extra_actions: ActionClasses = (),
    patterns: Patterns | None = None,
    use_patterns: bool = True,
    rephrase: bool = True,
    compare: bool = False,
) -> Procedure:
    """Read a text with a model. The options are those of `rxnsdk.extract`."""
    if not isinstance(llm, LLM):
        raise InputError('llm= takes a client, such as rxnsdk.LLM("model-name", base_url=…).')
    classes = vocabulary(extra_actions)
    cues = cues_for(classes, patterns)
    writer = _Writer(llm, classes, cues if use_patterns else {}, rephrase)
    lexicon = Lexicon(classes, cues)
    passages = list(split_passages(text, writer.passage_length))
    actions: list[Action] = []
    findings: list[Finding] = []
    for whole in track(passages, "Reading") if passages[1:] else passages:
        for passage, written in writer.write(whole, actions):
            grounded = ground(Source(passage, lexicon), written, before=actions)
            actions += grounded.actions
            findings += grounded.findings
    procedure = Procedure(
        text=text,
        actions=tuple(actions),
        findings=tuple(findings),
        sentences=tuple(span for passage in passages for span in passage.given_spans),
    )
    if compare:
        offline = extract(text, extra_actions=extra_actions, patterns=patterns)
        findings += disagreements(procedure, offline)
    return procedure.model_copy(update={"findings": tuple(findings)})


def cues_for(classes: Mapping[str, type[Action]], patterns: Patterns | None) -> prompts.Cues:
    """For each class: the user's patterns, the cues of a user's class, then the shipped ones."""
    own, shipped = patterns.cues if patterns else {}, Patterns.shipped().cues
    cues = {}
    for name, kind in classes.items():
        further = shipped.get(name, ()) if kind in built_in_actions() else kind.cues
        cues[name] = tuple(dict.fromkeys([*own.get(name, ()), *further]))
    return cues


class _Writer:
    """Gets valid code for a passage out of a model."""

    def __init__(
        self, llm: LLM, classes: Mapping[str, type[Action]], cues: prompts.Cues, rephrase: bool
    ) -> None:
        self._llm, self._classes, self._cues, self._rephrase = llm, classes, cues, rephrase
        self._grammar = write_grammar(classes.values())
        budget = llm.context_tokens - llm.max_reply_tokens
        self._prompt = prompts.CodePrompt(
            classes, cues, budget=budget, demonstrations=DEMONSTRATIONS
        )
        # Code takes up to a token for each character; so do the text and its rephrasing together.
        self.passage_length = min(llm.max_reply_tokens, self._prompt.room // 2, _LONGEST_PASSAGE)

    def write(
        self, passage: Passage, before: Sequence[Action]
    ) -> Iterator[tuple[Passage, list[Action]]]:
        """The passage with its actions, or its halves where the reply runs out of tokens.

        The caller extends `before` between one half and the next.
        """
        labels = list(dict.fromkeys(label for action in before for label in action.makes()))
        task = prompts.Task(
            passage.text, passage.before, tuple(labels[-_LABELS_SHOWN:]), self._rephrased(passage)
        )
        correction: Sequence[Message] = ()
        for _ in range(ATTEMPTS):
            messages = self._prompt.messages(task, correction)
            reply = self._llm.complete(messages, grammar=self._grammar)
            if reply.finish_reason == "length" and len(passage.sentences) > 1:
                for half in passage.halves():
                    yield from self.write(half, before)
                return
            try:
                actions = read_reply(reply, self._classes)
            except UnusableReply as error:
                fault = str(error)
                room = min(self._prompt.room_beside(task), self._llm.max_reply_tokens)
                correction = prompts.correction(reply.text, fault, room=room)
            else:
                yield passage, actions
                return
        remedy = "Raise max_reply_tokens=, or try" if reply.finish_reason == "length" else "Try"
        raise UnusableReply(
            f"{self._llm.model} gave no usable reply for {passage.text[:60]!r} "
            f"in {ATTEMPTS} tries: "
            f"the last {fault}. {remedy} a stronger model or the offline engine."
        )

    def _rephrased(self, passage: Passage) -> str:
        if not self._rephrase:
            return ""
        # Refuse a passage that cannot fit before a request is spent on it.
        self._prompt.messages(prompts.Task(passage.text, passage.before))
        reply = self._llm.complete(prompts.rephrasing_prompt(passage.text, self._cues))
        return read_rephrasing(reply, passage.text)
