# Values for the Zero to JupyterHub chart: a starting point that has not been run on a cluster.
# Add your login, HTTPS and image. See docs/classroom.md.
hub:
  config:
    JupyterHub:
      # The chart's default lets anybody in. This lets nobody in until you name your own.
      authenticator_class: "null"

singleuser:
  image:
    name: your-registry/iagent-classroom
    tag: "1"
  defaultUrl: /lab/tree/lessons
  cmd: [jupyterhub-singleuser, --MappingKernelManager.cull_idle_timeout=1200]
  lifecycleHooks:
    postStart:
      exec:
        command: [sh, -c, "[ -e ~/lessons ] || cp -R /srv/classroom/lessons ~/lessons"]
  memory:
    guarantee: 512M
    # Java takes a quarter of the limit as its largest heap.
    limit: 2G
  cpu:
    guarantee: 0.05
    limit: 2
  storage:
    capacity: 1Gi

cull:
  timeout: 3600
