import logging

log = logging.getLogger("bardo_client")


class BardoError(Exception):
    """A refusal by Bardo, or a failure of the client. Its `code` is for programs."""

    def __init__(self, code: str, message: str, may_have_run: bool = False) -> None:
        super().__init__(code, message, may_have_run)
        self.code = code
        self.message = message
        self.may_have_run = may_have_run
        """The client gave up on a command that it had sent. Otherwise, it changed nothing."""

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"
