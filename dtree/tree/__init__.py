"""The one Tree that every learner builds, its node tests, and how rows travel through it."""
