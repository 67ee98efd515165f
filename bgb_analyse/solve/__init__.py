"""Chains, value iteration and stages with secrets, over the state graph of any game."""
