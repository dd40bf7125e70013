apiVersion: v1
kind: ConfigMap
metadata: {{- include "bardo.metadata" (list . "-revoked") | nindent 2 }}
data:
  tokens: {{ join "\n" .Values.tokens.revoked | quote }}
