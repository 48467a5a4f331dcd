"""What each test shows: its prompts, and the items made from them."""
