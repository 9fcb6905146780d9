from django.contrib.auth.views import LogoutView
from django.urls import path

from tutor.accounts import sessions
from tutor.accounts.views import (
    cards,
    class_lists,
    classes,
    colleagues,
    joining,
    learners,
    passwords,
)

CLASS = "classes/<uuid:class_id>/"
LEARNER = CLASS + "learners/<uuid:learner_id>/"

app_name = "accounts"
urlpatterns = [
    path("sign-in/", passwords.SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", passwords.ChangePassword.as_view(), name="change_password"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("learners/", learners.learners, name="learners"),
    path("card/", cards.sign_in, name="card"),
    path("card/<slug:code>/", cards.sign_in, name="card"),
    path("hello/", cards.hello, name="hello"),
    path("still-open/", sessions.still_open, name="still_open"),
    path("classes/", classes.classes, name="classes"),
    path(CLASS + "learners/", classes.roster, name="class"),
    path(CLASS + "learners/names/", class_lists.add_names, name="add_names"),
    path(CLASS + "learners/file/", class_lists.read_roster, name="read_roster"),
    path(CLASS + "learners/list/", class_lists.check_list, name="check_list"),
    path(CLASS + "learners/new/", classes.add_learner, name="add_learner"),
    path(CLASS + "settings/", classes.class_settings, name="class_settings"),
    path(CLASS + "archive/", classes.archive, name="archive_class"),
    path(CLASS + "cards/", cards.sheet, name="cards"),
    path(CLASS + "instructors/", colleagues.add_instructor, name="add_instructor"),
    path(CLASS + "instructors/invite/", colleagues.invite_instructor, name="invite_instructor"),
    path(
        CLASS + "instructors/<uuid:user_id>/remove/",
        colleagues.remove_instructor,
        name="remove_instructor",
    ),
    path(LEARNER, learners.learner, name="learner"),
    path(LEARNER + "card/", cards.sheet, name="learner_card"),
    path(LEARNER + "archive/", learners.archive, name="archive_learner"),
    path(LEARNER + "reset/", learners.reset_access, name="reset_access"),
    path(LEARNER + "password/", learners.set_password, name="set_password"),
    path("instructors/invite/", colleagues.invite_instructor, name="invite_instructor"),
    path("reviewers/", colleagues.reviewers, name="reviewers"),
    path("reviewers/invite/", colleagues.invite_reviewer, name="invite_reviewer"),
    path("reviewers/<uuid:user_id>/remove/", colleagues.remove_reviewer, name="remove_reviewer"),
]
