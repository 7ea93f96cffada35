"""What a model on a server makes of labelled sentences, with the grammar and without.

    python -m benchmarks.small_model LABELS.jsonl --llm MODEL --base-url URL [--limit 50]

Each sentence is asked once, alone and with no rephrasing, so that the rates are those of first
replies. A reply that is unusable scores as an empty line.
"""

import argparse
from collections import Counter
from statistics import fmean

import rxnsdk
from rxnsdk.evaluation.labels import read_labels
from rxnsdk.evaluation.metrics import levenshtein_similarity, operation_scores
from rxnsdk.extraction.generative import prompts
from rxnsdk.extraction.generative.api import DEMONSTRATIONS, cues_for
from rxnsdk.extraction.generative.grammar import write_grammar
from rxnsdk.extraction.generative.replies import read_reply
from rxnsdk.llm import UnusableReply
from rxnsdk.progress import track
from rxnsdk_actions.notation_writer import write_notation
from rxnsdk_actions.vocabulary import vocabulary

CLASSES = vocabulary()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels")
    parser.add_argument("--llm", required=True)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--limit", type=int, default=50)
    parser.add_argument("--max-reply-tokens", type=int, default=200)
    args = parser.parse_args()
    llm = rxnsdk.LLM(
        args.llm, base_url=args.base_url, max_reply_tokens=args.max_reply_tokens, timeout=900
    )
    budget = llm.context_tokens - llm.max_reply_tokens
    prompt = prompts.CodePrompt(
        CLASSES, cues_for(CLASSES, None), budget=budget, demonstrations=DEMONSTRATIONS
    )
    sentences = [
        (paragraph.text[slice(*sentence.span)], sentence.actions)
        for paragraph in read_labels(args.labels)
        for sentence in paragraph.sentences
    ][: args.limit]
    grammars = {"With the grammar": write_grammar(CLASSES.values()), "Without": None}
    counts = {name: Counter() for name in grammars}
    lines = {name: [] for name in grammars}
    for text, _ in track(sentences, "Asking", total=len(sentences)):
        for name, grammar in grammars.items():  # in turn, so that the server's cache serves both
            reply = llm.complete(prompt.messages(prompts.Task(text)), grammar=grammar)
            counts[name]["finished"] += reply.finish_reason == "stop"
            try:
                lines[name].append(write_notation(read_reply(reply, CLASSES)).replace(".\n", "; "))
                counts[name]["parsed"] += 1
            except UnusableReply as fault:
                lines[name].append("")
                if grammar and reply.finish_reason == "stop":
                    print(f"A finished reply {fault}")
    for name, count in counts.items():
        pairs = [(label, line) for (_, label), line in zip(sentences, lines[name], strict=True)]
        f1 = fmean(operation_scores(*(s[:-1].split("; ") for s in pair))[2] for pair in pairs)
        print(
            f"{name}: {count['finished']} of {len(pairs)} finished, {count['parsed']} "
            "parsed; exact "
            f"{fmean(label == line for label, line in pairs):.2f}, Levenshtein "
            f"{fmean(levenshtein_similarity(*pair) for pair in pairs):.2f}, operation F1 {f1:.2f}"
        )


if __name__ == "__main__":
    main()
