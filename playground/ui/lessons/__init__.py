def install(*parts: object) -> None:
    pass
