"""The model that plays a rule script: the designer's own, or one of the library."""
