"""Why a request is refused, or fails."""

import logging
from http import HTTPStatus

from lfsim.simcore.errors import InputError, ReadableError


class Refusal(InputError):
    status: HTTPStatus


class Forbidden(Refusal):
    status = HTTPStatus.FORBIDDEN


class NotFound(Refusal):
    status = HTTPStatus.NOT_FOUND


class Conflict(Refusal):
    status = HTTPStatus.CONFLICT


class TooLarge(Refusal):
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE


def explained(error: Exception) -> str:
    """Any failure as a sentence for the page. One that was not foreseen also goes to the terminal in full."""
    if isinstance(error, ReadableError):
        return str(error)
    if isinstance(error, OSError):
        fix = "Free some space, or check the path and its permissions."
        return f"Cannot use {error.filename or 'a file'}: {error.strerror or error}. {fix}"
    logging.getLogger("lfsim").error("lfsim failed, which is a fault of its own.", exc_info=error)
    return "lfsim failed, which is a fault of its own. The terminal has the details. Your saved games are safe."
