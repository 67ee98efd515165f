"""How a trained player picks a move. `learner` and `school` train them."""
