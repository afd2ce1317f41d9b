"""YAML files that know the line of each value, checked against pydantic models."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple, TypeVar

import pydantic
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema, ErrorDetails, PydanticCustomError, core_schema
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from npcraft.errors import InputError, unknown
from npcraft.files import MEGABYTE

MOST_CHARACTERS = 2 * MEGABYTE
MOST_NESTING = 64
MOST_VALUES = 200_000  # counted after aliases are expanded

Where = tuple[str | int, ...]  # the keys and list positions that lead to a value
_Model = TypeVar("_Model", bound=pydantic.BaseModel)
_NOT_TEXT = tuple(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null"))
_ANCHOR_OR_TAG = re.compile(r"^([&!]\S*\s+)+")
_COMMA_HINT = "inside [ ] or { } a comma ends a value, so put quotes round a value that has one"


class Span(NamedTuple):
    """Where a scalar stands in the text."""

    start: int
    end: int


@dataclass(frozen=True)
class Shorthand:
    """An annotation for a value that also has short forms."""

    expand: Callable[[Any], Any]
    forms: Callable[[JsonSchemaValue], list[JsonSchemaValue]]  # theirs, from the full form's schema

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self.expand, handler(source))

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: Any) -> JsonSchemaValue:
        full = handler(schema)
        return {"anyOf": [full, *self.forms(full)]}


def json_types(*names: str) -> Callable[[JsonSchemaValue], list[JsonSchemaValue]]:
    return lambda _: [{"type": name} for name in names]


class Section(pydantic.BaseModel):
    """A mapping with fixed keys, in any letter case. A key left empty takes its default."""

    short_forms: ClassVar[tuple[str, ...]] = ()  # the JSON types that `expand` takes

    model_config = pydantic.ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @classmethod
    def expand(cls, written: Any) -> Any:
        """Turn a short form into the mapping that it stands for."""
        return {} if written is None else written

    @pydantic.model_validator(mode="before")
    @classmethod
    def _match_keys(cls, written: Any) -> Any:
        written = cls.expand(written)
        if not isinstance(written, dict):
            return written
        known = [field.alias or name for name, field in cls.model_fields.items()]
        matched: dict[str, Any] = {}
        for key, value in written.items():
            if key.lower() not in known or key.lower() in matched:
                cause = (
                    f"{key!r} is given twice"
                    if key.lower() in known
                    else unknown("key", key, known)
                )
                raise PydanticCustomError("key", "{cause}", {"key": key, "cause": cause})
            matched[key.lower()] = value
        return {key: value for key, value in matched.items() if value is not None}


def _lower(written: Any) -> Any:
    return written.lower() if isinstance(written, str) else written


def _listed(written: Any) -> Any:
    return written if isinstance(written, list) else [written]


def _known_format(version: int) -> int:
    if version != 1:
        raise ValueError(f"this npcraft reads format 1, not {version}; a newer one may read it")
    return version


AnyCase = pydantic.BeforeValidator(_lower)
OneOrMany = Shorthand(_listed, lambda full: [full["items"]])
Format = Annotated[int, pydantic.AfterValidator(_known_format)]


class Document:
    """One YAML mapping as plain `data`, with the place of everything in it."""

    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.span_uses: Counter[Span] = Counter()  # above 1 where an alias repeats a scalar
        self._lines: dict[Where, int] = {}
        self._characters = 0
        self._spans: dict[Where, Span] = {}
        self._yaml = YAML(typ="safe", pure=True)
        self._yaml.max_depth = MOST_NESTING
        root = self._compose()
        if not isinstance(root, MappingNode):
            raise InputError("expected lines of the form 'key: value'", file=file, line=1)
        self._root = root
        self.data: dict[str, Any] = self._plain(root, (), root.start_mark.line)

    def get(self, key: str) -> Any:
        """A top-level value, before the model is known."""
        return next((value for name, value in self.data.items() if name.lower() == key), None)

    def line(self, where: Where) -> int:
        """The line of a value, or of the nearest thing round it that is written down."""
        where = self._as_written(where)
        while where and not self.has(where):
            where = where[:-1]
        return self._lines.get(where) or self._lines[_folded(where)]

    def has(self, where: Where) -> bool:
        return where in self._lines or _folded(where) in self._lines

    def is_scalar(self, where: Where) -> bool:
        where = self._as_written(where)
        return where in self._spans or _folded(where) in self._spans

    def part(self, key: str) -> str:
        """The text with all but one top-level value blanked, so that every place stays the same."""
        node = next(value for name, value in self._root.value if name.value.lower() == key)
        start, end = node.start_mark.index, node.end_mark.index
        return re.sub(r"[^\r\n]", " ", self.text[:start]) + self.text[start:end]

    def span(self, where: Where) -> Span:
        where = self._as_written(where)
        return self._spans.get(where) or self._spans[_folded(where)]

    def error(self, where: Where, cause: str) -> InputError:
        return InputError(cause, file=self.file, line=self.line(where))

    def read(self, model: type[_Model]) -> _Model:
        """Check the data against a model, and report the first fault at its line."""
        try:
            return model.model_validate(self.data)
        except pydantic.ValidationError as error:
            faults = (self._fault(details) for details in error.errors())
            raise min(faults, key=lambda fault: fault.line or 0) from None

    def rewritten(self, changes: Iterable[tuple[Span, str]]) -> str:
        """The text with some scalars replaced, and every comment and space kept."""
        pieces, position = [], 0
        for span, value in sorted(changes):
            pieces += [self.text[position : span.start], value]
            position = span.end
        return "".join([*pieces, self.text[position:]])

    def with_key(self, key: str, value: str) -> str:
        """The text with one more top-level key, after the others."""
        first = self._root.value[0][0].start_mark
        if self._root.flow_style:
            return self.rewritten([(Span(first.index, first.index), f"{key}: {value}, ")])
        end = self._root.end_mark.index
        gap = "" if self.text[:end].endswith("\n") else "\n"
        return self.rewritten([(Span(end, end), f"{gap}{' ' * first.column}{key}: {value}\n")])

    def _as_written(self, where: Where) -> Where:
        """One thing may stand where a list is due, and then it has no place in one."""
        written: Where = ()
        for part in where:
            if part != 0 or self.has((*written, 0)):
                written = (*written, part)
        return written

    def _fault(self, details: ErrorDetails) -> InputError:
        where, kind = details["loc"], details["type"]
        if where[-1:] == ("value",) and self.is_scalar(where[:-1]):  # a short form
            where = where[:-1]
        name = next((part for part in reversed(where) if isinstance(part, str)), "the file")
        if kind == "key":
            return self.error((*where, details["ctx"]["key"]), details["msg"])
        if kind == "missing":
            return self.error(where, f"{name!r} is missing or incomplete")
        if kind == "value_error":
            return self.error(where, str(details["ctx"]["error"]))
        if kind in ("model_type", "dict_type"):
            return self.error(where, f"{name!r} should hold lines of the form 'key: value'")
        wanted = details["msg"].removeprefix("Input ")
        return self.error(where, f"{name!r}: {wanted} (found {details['input']!r:.60})")

    def _compose(self) -> Node | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                root: Node | None = self._yaml.compose(self.text)
        except MaxDepthExceededError:
            raise InputError(f"nested more than {MOST_NESTING} deep", file=self.file) from None
        except (YAMLError, AssertionError) as error:  # ruamel.yaml asserts on `%YAML 1.9`
            raise self._syntax_error(error) from None
        return root

    def _syntax_error(self, error: Exception) -> InputError:
        mark = getattr(error, "problem_mark", None)
        if mark is None:
            return InputError(f"not valid YAML: {str(error).splitlines()[0]}", file=self.file)
        cause = f"not valid YAML: {getattr(error, 'problem', '')}"
        context = getattr(error, "context", None) or ""
        if "'\\t'" in cause:
            cause = "YAML does not allow a tab here; use spaces"
        elif "\xa0" in self.text:
            cause += "; the file holds no-break spaces, which YAML does not count as spaces"
        elif "flow" in context:
            opened = getattr(error, "context_mark", mark).line + 1
            cause += f"; close the bracket opened on line {opened}; {_COMMA_HINT}"
        else:
            cause += "; check the indentation, and put quotes round a value that holds ': '"
        return InputError(cause, file=self.file, line=mark.line + 1)

    def _plain(self, node: Node, where: Where, line: int) -> Any:
        self._lines[where] = line + 1
        self._lines.setdefault(_folded(where), line + 1)
        self._characters += len(node.value) + sum(len(k) for k in where[-1:] if isinstance(k, str))
        if (
            len(where) > MOST_NESTING
            or len(self._lines) > MOST_VALUES
            or self._characters > MOST_CHARACTERS
        ):
            limits = f"{MOST_VALUES:,} values, {MOST_NESTING} levels or 2 MB"
            raise InputError(f"holds over {limits}, aliases included", file=self.file)
        if isinstance(node, SequenceNode):
            return [
                self._plain(item, (*where, index), item.start_mark.line)
                for index, item in enumerate(node.value)
            ]
        if isinstance(node, MappingNode):
            return {
                name: self._plain(value, (*where, name), key.start_mark.line)
                for name, (key, value) in self._pairs(node, where).items()
            }
        return self._scalar(node, where)

    def _pairs(self, node: MappingNode, where: Where) -> dict[str, tuple[Node, Node]]:
        pairs: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            cause = None
            if not isinstance(key, ScalarNode):
                cause = "a key must be a plain name"
            elif key.value == "<<":
                cause = "merge keys (<<) are not supported; write the keys out"
            elif node.flow_style and value.value == "" and not key.value.isidentifier():
                cause = f"{key.value!r} stands alone; write decimals with a point; {_COMMA_HINT}"
            elif key.value in pairs:
                first = pairs[key.value][0].start_mark.line + 1
                cause = f"{key.value!r} is given twice (first on line {first}); keep one"
            if cause:
                raise InputError(cause, file=self.file, line=key.start_mark.line + 1)
            pairs[key.value] = key, value
        return pairs

    def _scalar(self, node: Any, where: Where) -> Any:
        start, end = node.start_mark.index, node.end_mark.index
        if (
            not node.value and not node.style
        ):  # an empty value is marked where the next thing starts
            start = end = self.text.rfind(":", 0, end) + 1
        written = self.text[start:end].rstrip()
        span = Span(
            start + len(written) - len(_ANCHOR_OR_TAG.sub("", written)), start + len(written)
        )
        self._spans[where] = span
        self._spans.setdefault(_folded(where), span)
        self.span_uses[span] += 1
        tag = str(node.tag)
        if not tag.startswith("tag:yaml.org,2002:"):
            raise self.error(where, f"YAML reads {tag} as a tag; for 'not', write the word")
        try:
            return self._yaml.constructor.construct_object(node) if tag in _NOT_TEXT else node.value
        except (ValueError, KeyError, IndexError, YAMLError):
            raise self.error(where, f"cannot read the value {node.value!r:.60}") from None


def _folded(where: Where) -> Where:
    return tuple(part.lower() if isinstance(part, str) else part for part in where)
