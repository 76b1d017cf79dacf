"""Teaches papermill to write its parameters as Rust."""

import json

from papermill.engines import NBClientEngine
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


# papermill has no entry point for translators, but loads those for engines as it starts.
papermill_translators.register("rust", RustTranslator)
Engine = NBClientEngine
