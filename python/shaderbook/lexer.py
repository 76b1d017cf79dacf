"""Colours a cell as GLSL or as Rust, for nbconvert."""

import re
from collections.abc import Iterator

from pygments.lexer import Lexer
from pygments.lexers.graphics import GLShaderLexer
from pygments.lexers.rust import RustLexer
from pygments.token import Comment, _TokenType

PERCENT_LINES = re.compile(r"(?:\s*%.*)+")


class CellLexer(Lexer):
    name = "shaderbook"
    aliases = ["shaderbook"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        header = PERCENT_LINES.match(text)
        if not header:
            yield from RustLexer().get_tokens_unprocessed(text)
            return
        yield 0, Comment.Preproc, header[0]
        for at, kind, token in GLShaderLexer().get_tokens_unprocessed(text[header.end() :]):
            yield header.end() + at, kind, token
