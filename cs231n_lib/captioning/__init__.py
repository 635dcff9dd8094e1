"""From a captioning model to captions, and from captions to a score."""
