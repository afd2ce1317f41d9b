"""PDDL's nested brackets, each with its line."""

import re

from npcraft.errors import InputError
from npcraft.files import MEGABYTE, PathLike, read_text

MOST_CHARACTERS = 20 * MEGABYTE
MOST_NESTING = 64


class Form(list["Form | str"]):
    def __init__(self, file: PathLike, line: int) -> None:
        super().__init__()
        self.file, self.line = file, line

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""

    def error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, line=self.line)

    def forms(self, first: int = 1) -> list["Form"]:
        for item in self[first:]:
            if isinstance(item, str):
                raise self.error(f"expected something in brackets, not {item!r:.60}")
        return [item for item in self[first:] if isinstance(item, Form)]

    def words(self, first: int = 1) -> list[str]:
        for item in self[first:]:
            if isinstance(item, Form):
                either = "'either' types are not supported"
                raise item.error(
                    either if item.head == "either" else "expected a name, not a bracket"
                )
        return [item for item in self[first:] if isinstance(item, str)]


def read_definition(path: PathLike, kind: str) -> Form:
    """The `(define (KIND name) ...)` of a file, in lower case."""
    opened = [Form(path, 1)]
    for line, text in enumerate(read_text(path, limit=MOST_CHARACTERS).lower().splitlines(), 1):
        for token in re.findall(r"[()]|[^\s()]+", text.partition(";")[0]):
            if token == "(":
                opened[-1].append(form := Form(path, line))
                opened.append(form)
                if len(opened) > MOST_NESTING:
                    raise form.error(f"brackets are nested more than {MOST_NESTING} deep")
            elif token != ")":
                opened[-1].append(token)
            else:
                opened.pop()
            if not opened:
                raise InputError("this bracket closes nothing", file=path, line=line)
    if len(opened) > 1:
        raise opened[-1].error("this bracket is never closed")
    forms = [item for item in opened[0] if isinstance(item, Form)]
    for form in forms:
        if form.head == "define" and form[1:] and form.forms()[0].head == kind:
            for stray in (other for other in forms if other.head.startswith(":")):
                raise stray.error(
                    f"{stray.head} stands outside the definition; count the brackets above"
                )
            return form
    raise InputError(f"expected (define ({kind} NAME) ...); give the domain first", file=path)
