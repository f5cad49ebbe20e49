"""Positions as players describe them: read, checked, laid out, written down, and searched for whole turns."""
