"""The generative model: types, tokens and images, each sampled and scored, and their prior."""
