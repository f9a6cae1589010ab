"""Settings for each learner's own Jupyter server."""

import os
from ipaddress import IPv4Network

from jupyter_client.localinterfaces import local_ips

c = get_config()  # type: ignore[name-defined]  # noqa: F821

# A server picks free ports, and its kernel takes them a moment later. When a class starts at once,
# two servers pick the same port and a kernel dies. So each account has its own loopback address.
addresses = IPv4Network("127.128.0.0/9")
address = str(addresses[os.getuid() % addresses.num_addresses])
c.KernelManager.ip = address
local_ips().append(address)  # Jupyter does not know that all of 127.x.x.x is this computer.

# Messages are otherwise only signed, and any account could listen to a kernel's output.
c.MappingKernelManager.transport_encryption = "auto"

# A kernel outlives its notebook's tab, so each lesson opened would add one.
c.MappingKernelManager.cull_idle_timeout = 1200
