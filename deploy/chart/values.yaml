# Built from the Dockerfile, and pushed to your own registry.
image: ""
replicas: 2

# The content of lapse.yaml. It needs name and repository.github.
settings: {}

# Settings that are no secret, such as TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE.
env: {}

# An existing Secret whose keys become variables, such as GITHUB_TOKEN, SLACK_BOT_TOKEN, TEMPORAL_API_KEY and
# LAPSE_PAYLOAD_KEY.
secretName: lapse

# For an HR export or TLS files.
volumes: []
volumeMounts: []

# For the Prometheus operator: a PodMonitor that scrapes the workers, and alerts.yaml as a PrometheusRule.
alerts: false
# The labels by which your Prometheus selects both. For kube-prometheus-stack, that is `release: ITS_RELEASE_NAME`.
alertLabels: {}

resources:
  requests: { cpu: 100m, memory: 512Mi }
  # A roster near the limit of 20 MB takes up to 700 MB.
  limits: { memory: 1Gi }
