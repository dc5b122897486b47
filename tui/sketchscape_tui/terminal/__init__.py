"""What this terminal and desktop can do: colours, pixels, the clipboard and the viewer."""
