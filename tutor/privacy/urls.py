from django.urls import path

from tutor.privacy.views import classes, learners

CLASS = "classes/<uuid:class_id>/"
DATA = "learners/<uuid:learner_id>/data/"

app_name = "privacy"
urlpatterns = [
    path("privacy/", learners.notice, name="notice"),
    path(CLASS + "consent/", classes.consent, name="class"),
    path(CLASS + "video/", classes.keep_video, name="class_video"),
    path(CLASS + "learners/<uuid:learner_id>/move/", classes.move, name="move"),
    path(DATA, learners.learner, name="learner"),
    path(DATA + "video/", learners.keep_video, name="keep_video"),
    path(DATA + "consent/<int:consent_id>/withdraw/", learners.withdraw, name="withdraw"),
    path(DATA + "consent/refuse/", learners.refuse, name="refuse"),
    path(DATA + "export/", learners.export, name="export"),
    path(DATA + "erase/", learners.erase, name="erase"),
    path("attempts/<uuid:attempt_id>/pin/", learners.pin, name="pin"),
]
