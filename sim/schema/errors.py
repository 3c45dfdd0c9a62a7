"""The errors that a user can cause and mend."""


class InputError(Exception):
    """Bad input. The message says what to write instead; the command prints it and exits with 2."""

    def __init__(
        self, problem: str, file: str | None = None, line: int | None = None, key: str | None = None
    ) -> None:
        super().__init__(problem, file, line, key)
        self.problem = problem
        self.file = file
        self.line = line
        self.key = key

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(part for part in (place, self.key, self.problem) if part)


class SettingError(ValueError):
    """Raised by a validator that compares settings, to point at one key below its own section."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(problem)
        self.key = key
