"""Extensions and hooks for drf-spectacular."""
