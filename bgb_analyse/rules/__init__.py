"""Choose the model, settle each setting, and record where it came from."""
