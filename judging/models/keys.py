import secrets

KEY_BYTES = 12


def new_key() -> str:
    """An unguessable token of fixed length, which says nothing about its row."""
    return secrets.token_hex(KEY_BYTES)


def new_keys(count: int) -> list[str]:
    """From one read of the system's randomness: each read lets another thread take the GIL."""
    return secrets.token_bytes(count * KEY_BYTES).hex(" ", KEY_BYTES).split()
