"""Parts of a page. Each takes the Experiment and draws one thing."""
