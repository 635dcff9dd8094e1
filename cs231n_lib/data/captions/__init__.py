"""Photos with captions: preparing them once, and reading them back. Notebooks use `cs231n_lib.coco_utils`."""
