from channels.security.websocket import WebsocketDenier
from django.urls import include, path, re_path

from tutor import views
from tutor.practice.live.consumers import PracticeConsumer
from tutor.server import health

urlpatterns = [
    path("", views.home, name="home"),
    path("health/", health.health, name="health"),
    path("lip-tutor.crt", views.certificate, name="certificate"),
    path("lip-tutor.pem", views.certificate, {"as_pem": True}, name="certificate_pem"),
    path("", include("tutor.accounts.urls")),
    path("", include("tutor.curriculum.urls")),
    path("", include("tutor.practice.urls")),
    path("", include("tutor.goals.urls")),
    path("", include("tutor.reports.urls")),
    path("", include("tutor.privacy.urls")),
]
handler500 = views.server_error

websocket_urlpatterns = [
    path("ws/practice/", PracticeConsumer.as_asgi()),
    re_path("", WebsocketDenier.as_asgi()),
]
