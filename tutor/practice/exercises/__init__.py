"""Two exercises on a lesson: "Which word?" for lipreading, and "Say one of the pair"."""
