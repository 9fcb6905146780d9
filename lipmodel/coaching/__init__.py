"""What to change, and what to show beside a verdict. See docs/contributor/hints.md."""
