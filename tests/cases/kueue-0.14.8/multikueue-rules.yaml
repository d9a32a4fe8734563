# locationType defaults to Secret, and the Secret need not exist.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: secret}
spec:
  clusterSource: {kubeConfig: {location: absent-secret}}
---
# A profile is accepted, whatever the feature gate says.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: profile}
spec:
  clusterSource: {clusterProfileRef: {name: absent-profile}}
---
# Both sources.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: both}
spec:
  clusterSource: {kubeConfig: {location: absent-secret}, clusterProfileRef: {name: absent-profile}}
---
# Neither source.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: neither}
spec:
  clusterSource: {}
---
# No location.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: no-location}
spec:
  clusterSource: {kubeConfig: {locationType: Secret}}
---
# An empty location.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: empty-location}
spec:
  clusterSource: {kubeConfig: {location: ""}}
---
# Not a location type.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: config-map}
spec:
  clusterSource: {kubeConfig: {location: absent-map, locationType: ConfigMap}}
---
# A profile reference has no namespace.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: profile-namespace}
spec:
  clusterSource: {clusterProfileRef: {name: absent-profile, namespace: fleet}}
---
# v1beta1 wants kubeConfig even with a profile.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: old-profile}
spec:
  clusterProfileRef: {name: absent-profile}
---
# The clusters need not exist.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: two}
spec:
  clusters: [secret, unlisted]
---
# Cluster names have no pattern.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: odd-name}
spec:
  clusters: [East_1]
  quotaManagement: Automated
---
# A cluster twice.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: twice}
spec:
  clusters: [secret, secret]
---
# A cluster twice in v1beta1.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: twice-old}
spec:
  clusters: [secret, secret]
---
# No clusters.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: none}
spec:
  clusters: []
---
# Clusters are names, not objects.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: objects}
spec:
  clusters: [{name: secret}]
---
# Not a quota mode.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: quota-mode}
spec:
  clusters: [secret]
  quotaManagement: Auto
---
# With no spec at all, nothing asks for clusters.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: no-spec}
---
# A path is not looked at on apply.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: path}
spec:
  clusterSource: {kubeConfig: {location: /etc/multikueue/kubeconfigs/absent, locationType: Path}}
---
# A null source does not count as a second one.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: null-profile}
spec:
  clusterSource: {kubeConfig: {location: absent-secret}, clusterProfileRef: null}
---
# An empty spec lacks clusterSource.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueCluster
metadata: {name: empty-spec}
spec: {}
---
# One cluster in v1beta1.
apiVersion: kueue.x-k8s.io/v1beta1
kind: MultiKueueConfig
metadata: {name: one-old}
spec:
  clusters: [secret]
