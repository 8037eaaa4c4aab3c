def format_duration(seconds: int) -> str:
    """A ride's length on a receipt, such as "1 h 05 min"."""
    # TODO: write this
    raise NotImplementedError("TODO: format_duration")


def ride_fare(seconds: int, tariff: dict) -> int:
    """What a ride costs, in cents. See GET /api/tariff."""
    # TODO: write this
    raise NotImplementedError("TODO: ride_fare")
