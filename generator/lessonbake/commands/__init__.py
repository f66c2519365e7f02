"""What each command does, as the stages in order. They print nothing."""
