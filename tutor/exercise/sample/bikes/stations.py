def best_station(stations: list[dict], riders: int = 1) -> str | None:
    """The id of the station where a group should get its bikes. See GET /api/stations."""
    # TODO: write this
    raise NotImplementedError("TODO: best_station")
