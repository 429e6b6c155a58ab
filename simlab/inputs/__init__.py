"""What users type or hand in, made into checked variants."""
