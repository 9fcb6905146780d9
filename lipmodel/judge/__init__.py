"""Says whether an attempt's lips match a word's references. See the model card."""
