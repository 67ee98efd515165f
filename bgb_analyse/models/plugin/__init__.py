"""The adaptor that turns a plugin into a model."""
