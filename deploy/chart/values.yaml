# docs/kubernetes.md explains these. An image, a database and the game's token are required.

image:
  # Where you have pushed the image, such as registry.example.com/bardo.
  repository: ""
  # The default is the chart's version. A digest, as sha256:…, takes the tag's place.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of secrets.
  pullSecrets: []

replicas: 3

database:
  # Either the URL, which the chart puts in a secret, or a secret of yours that has it.
  url: ""
  existingSecret: ""
  urlKey: url
  # That secret's key for the password, if the URL has none.
  passwordKey: ""
  # A secret whose ca.crt signed the database's certificate.
  caSecret: ""

tokens:
  # Either the tokens, or a secret of yours with the keys game, admin and viewer. Only the
  # game's is required.
  game: ""
  admin: ""
  viewer: ""
  existingSecret: ""
  # The ids of worlds' tokens to refuse, in quotes. A change restarts no pod.
  revoked: []

tls:
  # A secret with tls.crt and tls.key. With it, the port speaks only TLS.
  existingSecret: ""

# Each world's name, and its config as TOML.
worlds: {}

mods:
  # Lua mods of one file, by the file's name. A config names one as path = "NAME.lua".
  scripts: {}
  # Signed mods to fetch as a pod starts. A config names one as path = "pulled/FILE".
  #   - reference: registry.example.com/mods/arena:1.2.0
  #     file: arena.wasm
  #     keys: [RWQ…]
  pull: []
  # A secret of the type kubernetes.io/dockerconfigjson, for that registry.
  pullSecret: ""
  # A secret whose ca.crt signed that registry's certificate.
  pullCaSecret: ""
  # Any source of a volume. A config names a mod in it as path = "volume/FILE".
  #   persistentVolumeClaim: {claimName: mods}
  volume: {}

listen:
  # "[::]" where pods have IPv6 addresses.
  host: 0.0.0.0
  port: 7450

service:
  type: ClusterIP
  port: 7450
  annotations: {}

# Other nodes take a silent node's worlds after this long.
leaseSeconds: 10
# A pod may take this long to compile its mods and start.
startupSeconds: 600
# A pod that is told to stop serves on for this long, while the Service forgets it.
preStopSeconds: 5
# Then it refuses the commands that still wait after this long.
drainSeconds: 5

disruptionBudget:
  enabled: true
  maxUnavailable: 1

# Pods are spread over these labels of nodes. DoNotSchedule makes that a demand.
spread:
  topologyKeys: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  whenUnsatisfiable: ScheduleAnyway

resources:
  requests: {cpu: 500m, memory: 512Mi}

# On OpenShift, which picks the ids itself, set the first three to null.
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}

# More for `bardo serve`, such as [--max-connections=10000].
extraArgs: []
extraEnv: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
