from tutor.accounts import enrolment
from tutor.accounts.models import Class


def class_of(instructor):
    """The instructor's oldest class, made on first need."""
    oldest = instructor.taught_classes.order_by("created_at").first()
    return oldest or enrolment.create_class(Class(name="Robins"), instructor=instructor)


def agree(learner):
    """A parent agrees to video and sound."""
    for purpose in ("recording", "microphone"):
        learner.consents.create(purpose=purpose, given_by="A parent")
