"""Makes the folder that students receive."""
