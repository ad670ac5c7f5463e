"""What people read: the run report, the explained page and the terminal."""
