"""Attacks, defenses, wounds and turns, under the campaign's `combat_rules`."""
