"""The kinds that hold admission policies. Importing this loads no CEL."""

GROUP = "admissionregistration.k8s.io"
POLICY = "ValidatingAdmissionPolicy"
BINDING = "ValidatingAdmissionPolicyBinding"
MUTATING_POLICY = "MutatingAdmissionPolicy"
MUTATING_BINDING = "MutatingAdmissionPolicyBinding"
POLICY_OF_BINDING = {BINDING: POLICY, MUTATING_BINDING: MUTATING_POLICY}

KYVERNO_GROUPS = ("kyverno.io", "policies.kyverno.io")
KYVERNO_POLICIES = ("ClusterPolicy.kyverno.io", "Policy.kyverno.io")
KYVERNO_VALIDATING = ("ValidatingPolicy", "NamespacedValidatingPolicy")
KYVERNO_MUTATING = ("MutatingPolicy", "NamespacedMutatingPolicy")
KYVERNO_EXCEPTION = "PolicyException.kyverno.io"
KYVERNO_CEL_EXCEPTION = "PolicyException.policies.kyverno.io"
KYVERNO_KINDS = (*KYVERNO_POLICIES, *KYVERNO_VALIDATING, *KYVERNO_MUTATING)
KYVERNO_AUTOGEN = "pod-policies.kyverno.io/autogen-controllers"

# What Kyverno's chart leaves alone unless it is configured otherwise.
KYVERNO_SKIPS_NAMESPACES = ("kube-node-lease", "kube-public", "kube-system", "kyverno")
KYVERNO_SKIPS_KINDS = ("Event", "Node", "ReplicaSet")

GATEKEEPER_MUTATORS = ("Assign", "AssignImage", "AssignMetadata", "ModifySet")

RUNNABLE = (POLICY, MUTATING_POLICY, *KYVERNO_KINDS)
# With none of these in view, no policy is in force.
ENFORCING = (BINDING, MUTATING_BINDING, *KYVERNO_KINDS, *GATEKEEPER_MUTATORS)
