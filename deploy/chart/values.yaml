# Built from the Dockerfile, and pushed to your own registry.
image: ""
replicas: 2

# The content of lapse.yaml. It needs name and repository.github.
settings: {}

# Settings that are no secret, such as TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE.
env: {}

# An existing Secret whose keys become variables, such as GITHUB_TOKEN, SLACK_BOT_TOKEN and TEMPORAL_API_KEY.
secretName: lapse

# For an HR export or TLS files.
volumes: []
volumeMounts: []

# Installs alerts.yaml as a PrometheusRule.
alerts: false

resources:
  requests: { cpu: 100m, memory: 512Mi }
  limits: { memory: 1Gi }
