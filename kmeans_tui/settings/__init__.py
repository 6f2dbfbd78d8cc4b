"""What a user can choose, checked in one place."""
