{{- $all := pick .Values.tokens "game" "admin" "viewer" | merge (dict .Values.database.urlKey .Values.database.url) -}}
{{- if compact (values $all) -}}
apiVersion: v1
kind: Secret
metadata: {{- include "bardo.metadata" (list . "") | nindent 2 }}
data:
  {{- range $key, $value := $all }}
  {{- if $value }}
  {{ quote $key }}: {{ b64enc $value | quote }}
  {{- end }}
  {{- end }}
{{- end }}
