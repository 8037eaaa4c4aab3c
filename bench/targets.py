"""Prints a figure beside its target."""


def target(what: str, figure: float, most: float) -> bool:
    """Prints a ratio and the most that it may be, and tells whether it is met."""
    print(f"  {what}: {figure:.2f}× (target: at most {most:g}×){'' if figure <= most else '  MISSED'}")
    return figure <= most
