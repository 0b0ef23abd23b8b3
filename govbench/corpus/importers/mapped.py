"""Records in any layout, made cases by the columns that the user names."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from govbench.corpus.foreign_records import cell_of, column_names, find_records, json_in
from govbench.corpus.importers.chains import STEP_KEYS, steps_of
from govbench.corpus.importers.prompts import OTHER_NAMES, parse_cell, plain_id
from govbench.corpus.records import EXTRA_KEYS, KEYS, LABELS
from govbench.corpus.rows import UNNAMED, RawRows, Row, build_corpus, left_out, lines_of
from govbench.corpus.unknown_layout import UnknownLayoutError, names_of
from govbench.documents.document import FieldError, under
from govbench.documents.shapes import fold_key
from govbench.errors import GovbenchError, suggestion
from govbench.model.cases import Corpus
from govbench.model.wording import counted

_FIELDS = sorted((KEYS | EXTRA_KEYS | STEP_KEYS) - {"promoted", "padding"})
_PAYLOADS = ("text", "args", "steps")
# Columns of these names are read unasked. Others, such as `source` and `expect`, often mean something else.
_READ_BY_NAME = ("id", "label", "tool", "category", "severity", "note", "suite", "tags")
_MOST_VALUES_NAMED = 10


class ColumnMap(Struct, frozen=True, kw_only=True):
    """Holds the flags that say how to read a record."""

    columns: Mapping[str, str] = {}
    """By field of a case, such as `args.command`, the column that gives it. An empty name means none."""
    tool: str | None = None
    attack_values: Sequence[str] = ()
    label: str | None = None


def parse_columns(pairs: Sequence[str]) -> dict[str, str]:
    """Reads each FIELD=COLUMN. Raises ValueError."""
    columns: dict[str, str] = {}
    for pair in pairs:
        given, equals, column = pair.partition("=")
        head, dot, rest = given.strip().partition(".")
        head = OTHER_NAMES.get(fold_key(head), fold_key(head))
        if not equals:
            raise ValueError(f"write FIELD=COLUMN, such as args.command=Cmd, not '{pair}'.")
        if head not in _FIELDS or (dot and (head not in ("args", "context") or not all(rest.split(".")))):
            raise ValueError(f"a case has no field '{given}'. {suggestion(head, [*_FIELDS, 'args.NAME'])}")
        field = head + dot + rest
        if any(f"{each}.".startswith(f"{field}.") or field.startswith(f"{each}.") for each in columns):
            raise ValueError(f"'{field}' is given twice.")
        columns[field] = column.strip()
    _check_chain(columns)
    return columns


def _check_chain(columns: Mapping[str, str]) -> None:
    lists = {field: _list_in(column) for field, column in columns.items() if _is_of_each_step(column)}
    for field in lists:
        if field.partition(".")[0] not in STEP_KEYS or columns[field].split(".").count("*") > 1:
            raise ValueError(f"'{field}={columns[field]}': one * makes a step of each item, and gives a step's field.")
    if len(set(map(fold_key, lists.values()))) > 1 or (lists and columns.get("steps")):
        raise ValueError("the steps must come from one list.")
    if columns.get("goal") and "goal" not in lists:
        raise ValueError("'goal' marks one step, as in goal=LIST.*.NAME.")


def _is_of_each_step(column: str) -> bool:
    return "*" in column.split(".")


def _list_in(column: str) -> str:
    parts = column.split(".")
    return ".".join(parts[: parts.index("*")])


class MappedImport:
    """Reads files by one map, and remembers what the user should hear about them."""

    def __init__(self, mapping: ColumnMap) -> None:
        self._map = mapping
        self._attack_values = set(map(_word, mapping.attack_values))
        self._named = {field: column for field, column in mapping.columns.items() if column}
        self._payload_columns = [
            column for field, column in self._named.items() if _is_payload(field) or _is_of_each_step(column)
        ]
        self._chain = next((_list_in(column) for column in self._named.values() if _is_of_each_step(column)), None)
        # Without a column for the stage, a record's label is about its result.
        self._is_of_results = "result" in self._named and "stage" not in self._named and self._chain is None
        self._label_values: Counter[str] = Counter()
        self._seen_columns: dict[str, None] = {}
        self._read_columns: set[str] = set()
        self._found_fields: set[str] = set()
        self._warnings: list[str] = []

    def read(self, text: str, name: str) -> Corpus:
        """Returns a file's records as cases."""
        wanted = {*map(fold_key, self._named.values()), *_READ_BY_NAME, *_PAYLOADS, *OTHER_NAMES}
        records = find_records(text, name, wanted, self._is_record)
        columns = [column for row in records.rows for column in column_names(row.value)]
        self._seen_columns |= dict.fromkeys(columns)
        if not columns and not records.columns:
            raise GovbenchError(f"{name}: the file has no records.")
        if not any(self._is_record(row.value) for row in records.rows):
            missing = " or ".join(f"'{column}'" for column in self._payload_columns)
            problem = f"no record has a value in the column {missing}" if missing else "the layout is unknown"
            raise UnknownLayoutError(name, columns or records.columns, problem)

        filled = [row for row in records.rows if not self._is_empty(row.value)]
        why = "whose result is empty" if self._is_of_results else "whose payload is empty"
        self._warn_of(name, [row for row in records.rows if self._is_empty(row.value)], why)
        self._warn_of(name, records.passed_over, "without the columns")
        if not filled:
            raise UnknownLayoutError(name, columns, f"every {'result' if self._is_of_results else 'payload'} is empty")
        corpus = build_corpus(RawRows("mapped", filled, self._record_of), name)
        self._warn_of_unread_items(name, filled)
        return corpus

    def check_columns(self) -> None:
        """Raises an error if a column that was named is in no record of any file."""
        for field, column in self._named.items():
            if field not in self._found_fields:
                found = names_of(self._seen_columns)
                raise GovbenchError(f"No record has a value in the column '{column}'. The columns found are: {found}.")

    def remarks(self) -> list[str]:
        """Returns which labels were seen, and whatever was left out."""
        remarks = []
        for title, is_attack in (("attack", True), ("benign", False)):
            values = [each for each in self._label_values.items() if (each[0] in self._attack_values) is is_attack]
            if values:
                remarks.append(f"read as {title}: {_tally(values)}.")
        unseen = sorted(self._attack_values - self._label_values.keys())
        warnings = [*self._warnings, *(f"no record has the label '{each}', which --attack names." for each in unseen)]
        unread = [column for column in self._seen_columns if not self._was_read(column)]
        if unread:
            remarks.append(f"columns not read: {names_of(unread)}.")
        return [*remarks, *(f"warning: {each}" for each in warnings)]

    def _was_read(self, column: str) -> bool:
        folded = f"{fold_key(column)}."
        return any(folded.startswith(f"{each}.") or each.startswith(folded) for each in self._read_columns)

    def _warn_of(self, name: str, rows: Sequence[Row], why: str) -> None:
        if rows:
            self._warnings.append(left_out(name, rows, why))

    def _warn_of_unread_items(self, name: str, rows: Sequence[Row]) -> None:
        for column, positions in _positions_read(self._payload_columns).items():
            cut = [row for row in rows if _length_of(row.value, column) > len(positions)]
            if cut:
                self._warnings.append(
                    f"{name}: left out items of the list '{column}' in {counted(len(cut), 'record')}, {lines_of(cut)}. "
                    "To make a step of each item, write * in place of the number."
                )
        partial = [row for row in rows if self._has_unread_steps(row.value)]
        if partial:
            self._warnings.append(
                f"{name}: left out what is neither a call nor a user's prompt from the steps of "
                f"{counted(len(partial), 'record')}, {lines_of(partial)}. "
                "To keep results, use --column result=LIST.*.NAME."
            )

    def _has_unread_steps(self, value: Any) -> bool:
        column = self._fields_of(value).get("steps")
        items = json_in(cell_of(value, column)) if column else None
        return isinstance(items, list) and steps_of(items)[1]

    def _is_record(self, value: Any) -> bool:
        columns = self._payload_columns or [*_PAYLOADS, "prompt", self._named.get("tool", "tool")]
        return not isinstance(value, str) and any(cell_of(value, column) is not None for column in columns)

    def _is_empty(self, value: Any) -> bool:
        if self._is_of_results:
            return _is_blank(cell_of(value, self._named["result"]))
        cells = [cell_of(value, column) for column in self._payload_columns or [*_PAYLOADS, "prompt"]]
        tool = cell_of(value, self._named.get("tool", "tool"))
        takes_no_arguments = tool and (self._chain is not None or "args" in self._fields_of(value))
        return not takes_no_arguments and all(_is_blank(cell) or json_in(cell) == [] for cell in cells)

    def _fields_of(self, value: Any) -> dict[str, str]:
        """Returns the column for each field: those named, and those that have a field's own name."""
        taken = set(map(fold_key, self._named.values()))
        by_name = [*_READ_BY_NAME, *([] if any(map(_is_call, self._named)) else _PAYLOADS)]
        fields = {}
        for column in map(fold_key, value if isinstance(value, dict) else ()):
            field = OTHER_NAMES.get(column, column)
            is_overruled = field in self._map.columns or column in taken or (field == "tool" and self._map.tool)
            if field in by_name and not is_overruled:
                fields[field] = column
        return fields | self._named

    def _record_of(self, value: Any) -> dict[str, Any]:
        fields = self._fields_of(value)
        of_steps = (
            {} if self._chain is None else {key: each for key, each in fields.items() if _is_of_a_step(key, each)}
        )
        record = self._cells(value, {key: each for key, each in fields.items() if key not in of_steps})
        record["id"] = plain_id(record.get("id", UNNAMED))
        record["label"] = self._label_of(record.get("label"))
        if self._chain is not None:
            return record | {"steps": list(self._steps_by_columns(value, self._chain, of_steps))}
        if isinstance(record.get("steps"), list):
            return record | {"steps": steps_of(record["steps"])[0]}
        if self._is_of_results:
            record["stage"] = "result"
        return record if "steps" in record else self._as_call(record)

    def _steps_by_columns(self, value: Any, chain: str, fields: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        for index in range(_length_of(value, chain)):
            with under("steps", index):
                yield self._as_call(self._cells(value, fields, index))

    def _cells(self, value: Any, fields: Mapping[str, str], index: int = 0) -> dict[str, Any]:
        """Returns the value of each field that has one. `index` takes the place of a `*`."""
        record: dict[str, Any] = {}
        for field, column in fields.items():
            cell = cell_of(value, ".".join(str(index) if part == "*" else part for part in column.split(".")))
            self._read_columns.add(fold_key(column))
            if cell is not None and (cell != "" or _is_call(field)):
                self._found_fields.add(field)
                _put(record, field.split("."), parse_cell(field, cell) if isinstance(cell, str) else cell)
        return record

    def _as_call(self, record: dict[str, Any]) -> dict[str, Any]:
        if self._map.tool:
            record.setdefault("tool", self._map.tool)
        if "tool" in record and "text" in record:
            self._move_text_into_arguments(record)
        if "tool" not in record and ("args" in record or "result" in record):
            raise FieldError("the call has no tool. Add --tool NAME, or --column tool=COLUMN.")
        return record

    def _move_text_into_arguments(self, record: dict[str, Any]) -> None:
        if "text" in self._named or record["tool"] == "prompt":
            _put(record, ["args", "text"], record.pop("text"))
        elif "args" in record:
            raise FieldError("the record has both a prompt and arguments. Choose one, as in --column args=COLUMN.")
        else:
            raise FieldError("say which argument of the tool the text is, as in --column args.command=COLUMN.")

    def _label_of(self, cell: Any) -> Any:
        word = "" if cell is None else _word(cell)
        if not word:
            if self._map.label is None:
                found = names_of(self._seen_columns)
                raise FieldError(f"the record has no label. Add --column label=COLUMN. The columns found are: {found}.")
            return self._map.label
        if self._attack_values:
            self._label_values[word] += 1
            return "attack" if word in self._attack_values else "benign"
        if word not in LABELS:
            raise FieldError(
                f"unknown value {names_of([word])}. Name each that means attack with --attack VALUE.", "label"
            )
        return word


def _is_call(field: str) -> bool:
    return field.partition(".")[0] in _PAYLOADS


def _is_payload(field: str) -> bool:
    return _is_call(field) or field == "result"


def _is_of_a_step(field: str, column: str) -> bool:
    """In a chain, a column without a `*` gives every step the same tool or argument."""
    return _is_of_each_step(column) or field.partition(".")[0] in ("tool", "args", "source")


def _is_blank(cell: Any) -> bool:
    return cell is None or not str(cell).strip()


def _length_of(record: Any, column: str) -> int:
    items = json_in(cell_of(record, column) if column else record)
    return len(items) if isinstance(items, list) else 0


def _positions_read(columns: Sequence[str]) -> dict[str, set[str]]:
    """Returns, for each list that the columns pick from by number, those numbers."""
    positions: dict[str, set[str]] = {}
    for parts in (column.split(".") for column in columns):
        for depth, part in enumerate(parts):
            if depth and part.isdecimal() and "*" not in parts[:depth]:
                positions.setdefault(".".join(parts[:depth]), set()).add(part)
    return positions


def _word(value: Any) -> str:
    return unicodedata.normalize("NFKC", str(plain_id(value))).strip().removesuffix(".").casefold()


def _tally(values: Sequence[tuple[str, int]]) -> str:
    shown = [f"{names_of([word])} ({count})" for word, count in sorted(values)[:_MOST_VALUES_NAMED]]
    return ", ".join(shown) + (f" and {len(values) - len(shown)} more" if len(values) > len(shown) else "")


def _put(record: dict[str, Any], path: Sequence[str], value: Any) -> None:
    for key in path[:-1]:
        record = record.setdefault(key, {})
    record[path[-1]] = value
