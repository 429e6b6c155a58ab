"""`search`, the policy that every game has. docs/search.md says which method a game gets."""
