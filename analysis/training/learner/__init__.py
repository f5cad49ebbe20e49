"""Reinforcement learning by self-play."""
