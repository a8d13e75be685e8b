"""Turn lessons into slide decks and reading pages that need no network or kernel."""
