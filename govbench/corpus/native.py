"""Our own corpus, as one YAML or JSON document."""

from pathlib import PurePath
from typing import Any

from msgspec import Struct

from govbench.corpus.records import build_case
from govbench.documents.document import Document, Key, under
from govbench.documents.shapes import convert_any_case
from govbench.model.cases import Corpus, Origin


class _CorpusRecord(Struct, forbid_unknown_fields=True):
    cases: list[Any] | None
    name: str | int | None = None
    version: str | int | float | None = None
    description: str | None = None


def read_native(document: Document) -> Corpus:
    path: list[Key] = []
    with document.placing_errors():
        if document.value is None or isinstance(document.value, list):
            record = _CorpusRecord(document.value)
        else:
            record = convert_any_case(document.value, _CorpusRecord)
            path = [key for key in document.value if key.strip().lower() == "cases"]
        origin = _origin(record, document.name)
        versioned = origin.name if origin and origin.version else None
        cases = []
        for index, value in enumerate(record.cases or ()):
            if value is not None:
                with under(*path, index):
                    cases.append(build_case(value, versioned, document.name, document.line(*path, index)))
    return Corpus(cases, (origin,) if origin else ())


def _origin(record: _CorpusRecord, file: str) -> Origin | None:
    if record.name is None and record.version is None:
        return None
    name = PurePath(file).stem if record.name is None else str(record.name)
    return Origin(name, None if record.version is None else str(record.version))
