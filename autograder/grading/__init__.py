"""From `submitted/` to the gradebook, `autograded/`, feedback and exports."""
