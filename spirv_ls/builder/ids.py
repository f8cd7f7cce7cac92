"""The ids that a builder hands out."""


class Id:
    """An id of one `Builder`. `str` gives its name in the builder's text, such as "%colour"."""

    __slots__ = ("_name", "_owner")

    def __init__(self, name: str, owner: object) -> None:
        self._name = name
        self._owner = owner

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"<Id {self._name}>"
