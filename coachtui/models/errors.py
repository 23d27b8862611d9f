"""Every way in which a model call fails. None of them is a model's choice to say nothing."""

from coachtui.errors import CoachError


class ModelError(CoachError):
    """No usable reply."""


class Unavailable(ModelError):
    """The endpoint could not be reached, or kept answering 429 or 5xx."""


class TimedOut(Unavailable):
    pass


class Overloaded(Unavailable):
    """The endpoint gave up in the middle of a reply, where the SDKs no longer retry."""


class Rejected(ModelError):
    """The endpoint will not take this request: a wrong key, an unknown model, an unsupported field."""


class ContextFull(Rejected):
    pass


class Refused(Rejected):
    """The model will not answer this."""


class OverBudget(ModelError):
    """The call was not made, because it could exceed the token budget."""


class Cancelled(ModelError):
    pass


class BadReply(ModelError):
    """The endpoint answered, and asking again may do better."""


class CutReply(BadReply):
    pass


class OutOfRoom(CutReply):
    """It reached its token limit."""


class EmptyReply(BadReply):
    pass


class MalformedReply(BadReply):
    pass
