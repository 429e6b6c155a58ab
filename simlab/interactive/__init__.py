"""What needs several questions at once, such as opening any saved result."""
