"""The `papermill` command, taught to write its parameters as Rust. It takes papermill's own arguments."""

import json

from papermill.cli import papermill
from papermill.translators import Translator, papermill_translators


class RustTranslator(Translator):  # type: ignore[misc]
    @classmethod
    def translate_str(cls, value: str) -> str:
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else f"\\u{{{ord(c):x}}}" for c in value) + '"'

    @classmethod
    def translate_bool(cls, value: bool) -> str:
        return json.dumps(value)

    @classmethod
    def translate_list(cls, values: list[object]) -> str:
        return f"[{', '.join(map(cls.translate, values))}]"

    @classmethod
    def comment(cls, text: str) -> str:
        return f"// {text}"

    @classmethod
    def assign(cls, name: str, value: str) -> str:
        return f"let {name} = {value};"


if __name__ == "__main__":
    papermill_translators.register("rust", RustTranslator)
    papermill()
