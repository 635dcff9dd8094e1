"""Exercise declarations. Only `harness` and `references` reach students."""
