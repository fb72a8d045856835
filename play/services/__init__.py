"""Writes that go through the action runner or span several apps."""
