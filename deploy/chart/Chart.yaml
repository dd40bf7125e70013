apiVersion: v2
name: bardo
description: Bardo's worlds on several nodes, stored in PostgreSQL
type: application
version: 0.2.0
appVersion: 0.2.0
# The pause before a pod stops is Kubernetes's own, since the image has no `sleep`.
kubeVersion: ">=1.30.0-0"
