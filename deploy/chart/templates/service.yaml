apiVersion: v1
kind: Service
metadata: {{- include "bardo.metadata" (list . "") | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "bardo.selector" . | nindent 4 }}
  ports:
    - {name: {{ include "bardo.scheme" . }}, port: {{ .Values.service.port }}, targetPort: bardo}
