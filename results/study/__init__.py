"""The balance study. It plays and measures as any user would, through the public API."""
