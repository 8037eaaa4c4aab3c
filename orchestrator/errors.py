class CityError(Exception):
    """Something the city refuses. The message names the cause and the next step."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
