"""Players for any rule script. They know no game, and see only what their seat may."""
