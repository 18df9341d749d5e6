{{- $labels := include "lapse.labels" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{ $labels }}
spec:
  replicas: {{ .Values.replicas }}
  # A new version may replace the running workflows, so the old workers must have stopped. No deadline is lost meanwhile.
  strategy: {type: Recreate, rollingUpdate: null}
  selector:
    matchLabels: {{ $labels }}
  template:
    metadata:
      labels: {{ $labels }}
      annotations:
        checksum/settings: {{ toYaml .Values.settings | sha256sum | quote }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "8722"
    spec:
      automountServiceAccountToken: false
      # The worker gives running activities twenty seconds.
      terminationGracePeriodSeconds: 45
      securityContext:
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: {{ required "Set image." .Values.image | quote }}
          ports:
            - {name: http, containerPort: 8722}
            - {name: sdk-metrics, containerPort: 9464}
          env:
            {{- range $name, $value := .Values.env }}
            - {name: {{ $name | quote }}, value: {{ include "lapse.text" $value }}}
            {{- end }}
          envFrom:
            - secretRef: {name: {{ include "lapse.text" .Values.secretName }}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            failureThreshold: 18
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources: {{ toJson .Values.resources }}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: {{ append .Values.volumeMounts (dict "name" "settings" "mountPath" "/etc/lapse") | toJson }}
      volumes: {{ append .Values.volumes (dict "name" "settings" "configMap" (dict "name" .Release.Name)) | toJson }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | quote }}
  labels: {{ $labels }}
spec:
  selector: {{ $labels }}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: sdk-metrics, port: 9464, targetPort: sdk-metrics}
