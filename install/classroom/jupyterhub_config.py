"""JupyterHub for one class on one Linux server, with a Unix account for each learner.

Paths start from /srv/classroom/hub. See docs/classroom.md.
"""

import itertools
import random
import sys

c = get_config()  # type: ignore[name-defined]  # noqa: F821

# Passwords cross the network, so there is no plain HTTP.
c.JupyterHub.bind_url = "https://:443"
c.JupyterHub.ssl_cert = "cert.pem"
c.JupyterHub.ssl_key = "key.pem"

c.JupyterHub.authenticator_class = "pam"
c.PAMAuthenticator.allowed_groups = {"learners", "teachers"}
c.PAMAuthenticator.admin_groups = {"teachers"}

c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = ["/srv/classroom/start-server"]
c.Spawner.default_url = "/lab/tree/lessons"
# A whole class starts in the same minute, and each server then waits for the processor.
c.Spawner.http_timeout = 300
# The Hub's own choice, any port that is free now, can fall to two servers that are still starting.
# So they are dealt out, from below the range in which the system picks.
ports = itertools.cycle(random.sample(range(10_000, 32_000), k=22_000))
c.Spawner.pre_spawn_hook = lambda spawner: setattr(spawner, "port", next(ports))

c.JupyterHub.services = [
    {
        "name": "idle-culler",
        "command": [sys.executable, "-m", "jupyterhub_idle_culler", "--timeout=3600"],
    }
]
c.JupyterHub.load_roles = [
    {
        "name": "idle-culler",
        "services": ["idle-culler"],
        "scopes": ["list:users", "read:users:activity", "read:servers", "delete:servers"],
    }
]
