"""From a design to its `Rules`: a model, and a value and a source for every setting."""
