"""The app's settings on a throwaway data folder, with jobs run at once and cheap passwords."""

import json
import os
import tempfile

from lipmodel.models import pretrained

# Named outright, so that a test that changes HOME still finds the speech model.
os.environ["LIPTUTOR_MODELS"] = str(pretrained.folder().resolve())
_data = tempfile.TemporaryDirectory(prefix="lip-tutor-tests-")
for _name in [name for name in os.environ if name.startswith("LIPTUTOR_")]:
    if _name not in ("LIPTUTOR_CHROMIUM", "LIPTUTOR_MODELS"):
        del os.environ[_name]
os.environ["LIPTUTOR_DATA"] = _data.name
os.environ["LIPTUTOR_WORKERS"] = "1"
os.environ["LIPTUTOR_TIME_ZONE"] = "UTC"
# From tests/services.py. Servers that tests start stay on SQLite unless they are given these.
SERVICES = json.loads(os.environ.get("LIP_TUTOR_TEST_SERVICES", "{}"))
os.environ |= {f"LIPTUTOR_{name}": value for name, value in SERVICES.items()}

from tutor.settings import *  # noqa: E402, F403
from tutor.settings import HUEY  # noqa: E402

for _name in SERVICES:
    del os.environ[f"LIPTUTOR_{_name}"]
HUEY["immediate"] = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Django's test client speaks plain HTTP. tests/security/test_https.py covers the real settings.
SECURE_SSL_REDIRECT = False
