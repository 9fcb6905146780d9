from django.urls import path

from tutor.reports.views import dashboards

app_name = "reports"
urlpatterns = [
    path("classes/<uuid:class_id>/", dashboards.class_dashboard, name="class"),
    path(
        "classes/<uuid:class_id>/summary.csv",
        dashboards.class_csv,
        {"each_attempt": False},
        name="class_summary",
    ),
    path(
        "classes/<uuid:class_id>/log.csv",
        dashboards.class_csv,
        {"each_attempt": True},
        name="class_log",
    ),
    path("learners/<uuid:learner_id>/report/", dashboards.learner_dashboard, name="learner"),
    path(
        "learners/<uuid:learner_id>/report/<uuid:word_id>/",
        dashboards.word_attempts,
        name="attempts",
    ),
    path("learners/<uuid:learner_id>/report/print/", dashboards.printable, name="printable"),
    path("learners/<uuid:learner_id>/report/log.csv", dashboards.learner_csv, name="learner_log"),
]
