"""New characters: parts are proposed by reuse or from the prior, and a critic weighs the wholes."""
