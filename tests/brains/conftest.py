import textwrap

import pytest

from npcraft import Brain


@pytest.fixture
def machine():
    """Compile a body under a header that declares facts x and y and behaviours a to d."""

    def compile_body(body):
        header = "facts: [x, y]\nbehaviours: [a, b, c, d]\n"
        return Brain(header + textwrap.dedent(body).lstrip("\n"), file="test.yaml")

    return compile_body
