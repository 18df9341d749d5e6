{{- if .Values.alerts }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
