"""The scratch copy of the project in which programs run."""
