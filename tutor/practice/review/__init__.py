"""An instructor's rulings on attempts, and the approved takes that come of them."""
