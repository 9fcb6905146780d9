"""Goals, and the probes that measure them. docs/instructor/goals.md has the rules."""
