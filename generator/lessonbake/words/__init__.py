"""Values and names as text, for the build and the browser alike."""
