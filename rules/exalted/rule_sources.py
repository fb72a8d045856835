"""The sources that the rules page attributes each rule to."""

HONG = "Hong"
CORE = "Core"
RULING = "Ruling"
UNCONFIRMED = "Unconfirmed"
HONG_AND_RULING = f"{HONG}; {RULING}"
CORE_AND_RULING = f"{CORE}; {RULING}"
