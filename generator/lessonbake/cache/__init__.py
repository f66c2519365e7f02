"""What a build can take over from earlier ones, and the proof that it still holds."""
