from typing import Self, TypeAlias, TypedDict, final, type_check_only

__all__ = ["Error", "Game", "Job", "main", "to_toml"]

_Files: TypeAlias = list[tuple[str, bytes]]

@type_check_only
class Rows(TypedDict):
    outcomes: list[str]
    codes: bytes
    metrics: list[tuple[str, bytes]]

@type_check_only
class Views(TypedDict):
    json: str
    text: str | None
    html: str | None
    csv: str | None
    rows: Rows | None
    warnings: list[str]

class Error(ValueError): ...

@final
class Job:
    def run(self, command: str, options: str, files: list[_Files]) -> Views: ...
    def progress(self) -> tuple[int, int]: ...
    def stop(self) -> None: ...

@final
class Game:
    def __new__(cls, options: str, files: list[_Files]) -> Self: ...
    def again(self, options: str) -> Game: ...
    def state(self, told: int) -> str: ...
    def hints(self) -> str: ...
    def outline(self) -> str: ...
    def choose(self, option: int) -> None: ...

def to_toml(json: str, is_document: bool) -> str: ...
def main(words: list[str]) -> int: ...
