"""Hold-outs, metrics, sweeps over a knob, and cross-validation."""
