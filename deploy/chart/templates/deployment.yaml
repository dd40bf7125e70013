{{- include "bardo.check" . -}}
{{- $name := include "bardo.name" . -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "bardo.metadata" (list . "") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  progressDeadlineSeconds: {{ add .Values.startupSeconds 300 }}
  selector:
    matchLabels: {{- include "bardo.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "bardo.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        # These are read only at the start, so a change must replace the pods.
        checksum/secret: {{ include (print .Template.BasePath "/secret.yaml") . | sha256sum | quote }}
        checksum/worlds: {{ include (print .Template.BasePath "/worlds.yaml") . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause, the drain, a lease for a slow database, and 10 s for the clients' last reads.
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds .Values.drainSeconds .Values.leaseSeconds 10 }}
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}{{ dict $key $value | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range .Values.spread.topologyKeys }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $.Values.spread.whenUnsatisfiable }}
          labelSelector:
            matchLabels: {{- include "bardo.selector" $ | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      initContainers: {{- include "bardo.initContainers" . | nindent 8 }}
      containers:
        - {{ include "bardo.server" . | indent 10 | trim }}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - {name: revoked, configMap: {name: {{ $name }}-revoked}}
        - {name: worlds, configMap: {name: {{ $name }}-worlds}}
        {{- if .Values.mods.pull }}
        - {name: pulled, emptyDir: {}}
        {{- end }}
        {{- with .Values.mods.volume }}
        - name: mods
          {{- toYaml . | nindent 10 }}
        {{- end }}
        {{- with .Values.tls.existingSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}, defaultMode: 288} # 0440
        {{- end }}
        {{- with .Values.mods.pullSecret }}
        - name: registry
          secret:
            secretName: {{ quote . }}
            defaultMode: 288
            items: [{key: .dockerconfigjson, path: config.json}]
        {{- end }}
        {{- range $volume, $secret := dict "database-ca" .Values.database.caSecret "registry-ca" .Values.mods.pullCaSecret }}
        {{- if $secret }}
        # Such a secret may hold the authority's key as well.
        - name: {{ $volume }}
          secret: {secretName: {{ quote $secret }}, items: [{key: ca.crt, path: ca.crt}]}
        {{- end }}
        {{- end }}
