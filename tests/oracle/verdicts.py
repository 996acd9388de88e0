"""How a broken rule is reported."""


class Illegal(Exception):
    """A move or a record breaks a rule; the message says which."""


def require(condition, reason):
    if not condition:
        raise Illegal(reason)
