"""How many procedures come back from documents that are typeset from labelled paragraphs.

    python -m benchmarks.documents LABELS.jsonl [--show]

Each paragraph stands under a heading of its own, with other prose after every third. A paragraph
whose labels hold no step is no procedure, and is left out.
"""

import argparse
import tempfile
from pathlib import Path

from rapidfuzz.distance import Indel

import rxnsdk
from rxnsdk.evaluation.labels import read_labels
from tests.documents.typesetting import PROSE, WRITERS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("labels")
    parser.add_argument("--show", action="store_true", help="list what was missed or misread")
    args = parser.parse_args()
    show = print if args.show else lambda *_, **__: None
    texts = [
        " ".join(paragraph.text.split())
        for paragraph in read_labels(args.labels)
        if any(sentence.actions != "NOACTION." for sentence in paragraph.sentences)
    ]
    outline = [("Introduction", PROSE[0]), *((None, text) for text in PROSE[1:])]
    for number, text in enumerate(texts, start=1):
        outline.append((f"Example {number + 500}", text))
        outline += [(None, PROSE[number % len(PROSE)])] * (number % 3 == 0)
    plain = [rxnsdk.extract(text).to_notation() for text in texts]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("paper.pdf", "run-in.pdf", "paper.docx", "paper.html"):
            WRITERS[name](Path(folder, name), outline)
            left = list(rxnsdk.extract_document(Path(folder, name)))
            found = exact = 0
            for text, notation in zip(texts, plain, strict=True):
                same = (
                    f for f in left if Indel.normalized_similarity(f.procedure.text, text) > 0.7
                )
                if not (match := next(same, None)):
                    show("missed:", text[:200])
                    continue
                left.remove(match)
                found += 1
                exact += match.procedure.to_notation() == notation
                if match.procedure.to_notation() != notation:
                    show("misread:", text, match.procedure.text, sep="\n  ")
            for false in left:
                show("false:", false.procedure.text[:200])
            print(f"{name}: {found} of {len(texts)} found, {len(left)} false, {exact} read exactly")


if __name__ == "__main__":
    main()
