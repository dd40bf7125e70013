apiVersion: v1
kind: ConfigMap
metadata: {{- include "bardo.metadata" (list . "-worlds") | nindent 2 }}
data:
  {{- range $name, $config := .Values.worlds }}
  {{ printf "%s.toml" $name | quote }}: {{ quote $config }}
  {{- end }}
  {{- range $name, $script := .Values.mods.scripts }}
  {{ quote $name }}: {{ quote $script }}
  {{- end }}
