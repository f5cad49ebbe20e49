"""The player behind the three named strategies and `adaptive`: one judgement, differently weighted."""
