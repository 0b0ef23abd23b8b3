"""Our own corpus, as JSON Lines."""

from govbench.corpus.records import build_case
from govbench.documents.document import FieldError
from govbench.documents.json import numbered_lines, parse_value
from govbench.documents.text import refuse_conflict_markers
from govbench.errors import GovbenchError
from govbench.model.cases import Corpus


def read_lines(text: str, name: str) -> Corpus:
    refuse_conflict_markers(text, name)
    cases = []
    for number, line in numbered_lines(text):
        if line[0] == "[":
            raise GovbenchError(f"{name}:{number}: JSON Lines has a case a line. For one JSON list, name it .json.")
        try:
            cases.append(build_case(parse_value(line, name, number), None, name, number))
        except FieldError as error:
            raise error.at(f"{name}:{number}") from None
    return Corpus(cases)
