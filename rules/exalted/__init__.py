"""Exalted, 1st and 2nd edition, with Hong's Limit rules. Numbers such as L4 refer to `rulebook`."""
