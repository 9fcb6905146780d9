"""What a learner practises next, and how far they have come."""
