"""The balance study. It uses lfsim as any user would: its commands and its public API."""
