from django.urls import path

from tutor.reports.views import dashboards, printable

app_name = "reports"
urlpatterns = [
    path("classes/<uuid:class_id>/", dashboards.class_dashboard, name="class"),
    path(
        "classes/<uuid:class_id>/summary.csv",
        dashboards.class_csv,
        {"kind": "summary"},
        name="class_summary",
    ),
    path(
        "classes/<uuid:class_id>/log.csv",
        dashboards.class_csv,
        {"kind": "log"},
        name="class_log",
    ),
    path(
        "classes/<uuid:class_id>/sounds.csv",
        dashboards.class_csv,
        {"kind": "sounds"},
        name="class_sounds",
    ),
    path(
        "classes/<uuid:class_id>/answers.csv",
        dashboards.class_csv,
        {"kind": "answers"},
        name="class_answers",
    ),
    path(
        "learners/<uuid:learner_id>/report/answers.csv",
        dashboards.learner_csv,
        {"kind": "answers"},
        name="learner_answers",
    ),
    path("learners/<uuid:learner_id>/report/", dashboards.learner_dashboard, name="learner"),
    path(
        "learners/<uuid:learner_id>/report/<uuid:word_id>/",
        dashboards.word_attempts,
        name="attempts",
    ),
    path("learners/<uuid:learner_id>/report/print/", printable.report, name="printable"),
    path("learners/<uuid:learner_id>/report/comment/", printable.comment, name="comment"),
    path(
        "learners/<uuid:learner_id>/report/log.csv",
        dashboards.learner_csv,
        {"kind": "log"},
        name="learner_log",
    ),
    path(
        "learners/<uuid:learner_id>/report/sounds.csv",
        dashboards.learner_csv,
        {"kind": "sounds"},
        name="learner_sounds",
    ),
]
