from tests.extensions.receiver import receiver  # noqa: F401
