from django.urls import path

from tutor.goals.views import goals, probes

LEARNER = "learners/<uuid:learner_id>/"
GOAL = "goals/<uuid:goal_id>/"
PROBE = "probes/<uuid:probe_id>/"

app_name = "goals"
urlpatterns = [
    path(LEARNER + "goals/", goals.of_learner, name="learner"),
    path(LEARNER + "goals/new/", goals.new, name="new"),
    path(LEARNER + "goals/new/list/", goals.new, {"is_list": True}, name="new_list"),
    path(LEARNER + "probes/new/", probes.new, name="new_probe"),
    path(GOAL, goals.goal, name="goal"),
    path(GOAL + "end/", goals.end, name="end"),
    path(GOAL + "resume/", goals.resume, name="resume"),
    path(GOAL + "delete/", goals.delete, name="delete"),
    path(GOAL + "probe/", probes.for_goal, name="probe_goal"),
    path(PROBE, probes.results, name="probe"),
    path(PROBE + "repeat/", probes.repeat, name="repeat_probe"),
    path(PROBE + "delete/", probes.delete, name="delete_probe"),
    path(PROBE + "<int:number>/", probes.picture, name="picture"),
    path(PROBE + "<int:number>/take/", probes.take, name="take"),
]
