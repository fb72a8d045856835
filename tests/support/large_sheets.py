"""Exalted sheets of a chosen size."""

NOTE_LENGTH = 2_000


def build_charms(kibibytes, letter="a"):
    """Return Charms that take slightly less than `kibibytes` of a sheet."""
    charm_count = kibibytes * 1024 // (NOTE_LENGTH + 100)
    return {f"charm_{index}": {"name": f"Charm {index}", "note": letter * NOTE_LENGTH} for index in range(charm_count)}


def remove_quotas(monkeypatch):
    """Accept actions as the releases without quotas did."""
    monkeypatch.setattr("play.services.actions.check_quotas", lambda *arguments, **options: None)
    monkeypatch.setattr("play.context.check_entry_size", lambda entry_bytes: None)
