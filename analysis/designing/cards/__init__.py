"""`cards`: what each animal and tree should cost."""
