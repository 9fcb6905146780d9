"""The ASGI application: pages over HTTP, attempts over a WebSocket."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutor.settings")
pages = get_asgi_application()

# These import models, which Django has only now loaded.
from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402

from tutor.security.bodies import BodyLimit  # noqa: E402
from tutor.security.origin import SameOriginOnly  # noqa: E402
from tutor.security.sockets import Watched  # noqa: E402
from tutor.urls import websocket_urlpatterns  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": BodyLimit(pages),
        "websocket": SameOriginOnly(AuthMiddlewareStack(Watched(URLRouter(websocket_urlpatterns)))),
    }
)
