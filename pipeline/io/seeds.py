"""Hashes and random seeds that are the same on every platform and under every hash seed."""

from hashlib import sha256


def digest(*parts: object) -> str:
    return sha256("\x1f".join(map(str, parts)).encode()).hexdigest()


def seed_of(*names: object) -> int:
    """A 32-bit seed for the random stream with this name."""
    return int(digest(*names)[:8], 16)
