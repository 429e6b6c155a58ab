"""One folder for each question that a designer can ask. docs/architecture.md has the steps for adding one."""
