"""`tournament`: which of several strategies is best?"""
