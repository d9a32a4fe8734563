import pytest

from kqlint.migrate.documents import MigrationContext, migrate_text
from tests.migrate.support import NEW, OLD, assert_migrates, left_alone

WORKLOAD = """
    < apiVersion: kueue.x-k8s.io/v1beta1
    > apiVersion: kueue.x-k8s.io/v1beta2
      kind: Workload
      metadata: {name: train}
      spec:
        podSets: [{name: main, count: 3, template: {spec: {containers: [{name: main, image: app}]}}}]
"""


@pytest.mark.parametrize(
    ("source", "group", "kind"),
    [
        ("kueue.x-k8s.io/workloadpriorityclass", "kueue.x-k8s.io", "WorkloadPriorityClass"),
        ("scheduling.k8s.io/priorityclass", "scheduling.k8s.io", "PriorityClass"),
    ],
)
def test_a_workloads_priority_class_becomes_a_reference(source, group, kind):
    assert_migrates(
        WORKLOAD
        + f"""\
        priority: 100
    <   priorityClassName: high  # on call
    <   priorityClassSource: {source}
    >   priorityClassRef:
    >     name: high  # on call
    >     group: {group}
    >     kind: {kind}
    """
    )


def test_a_priority_class_with_no_source_is_dropped_and_reported():
    notes = assert_migrates(WORKLOAD + "        priority: 1\n    <   priorityClassName: high\n")
    assert [(line, message.split(":")[0]) for line, message in notes] == [(7, "dropped spec.priorityClassName")]


def test_a_workloads_status_gets_slices_and_the_corrected_spelling():
    assert_migrates(
        WORKLOAD
        + """\
      status:
    <   accumulatedPastExexcutionTimeSeconds: 40
    >   accumulatedPastExecutionTimeSeconds: 40
        admission:
          clusterQueue: gpu
          podSetAssignments:
          - name: main
    <       topologyAssignment:
    <         domains:
    <         - {count: 1, values: [r1, node-a.lab]}
    <         - {count: 2, values: [r1, node-b.lab]}
    >       topologyAssignment:
              levels: [rack, kubernetes.io/hostname]
    >         slices:
    >         - domainCount: 2
    >           podCounts:
    >             individual:
    >             - 1
    >             - 2
    >           valuesPerLevel:
    >           - universal: r1
    >           - individual:
    >               prefix: node-
    >               roots:
    >               - a
    >               - b
    >               suffix: ".lab"
    """
    )


def test_a_list_from_kubectl_get_migrates_with_its_status_and_keeps_the_servers_records():
    notes = assert_migrates("""
      apiVersion: v1
      items:
    < - apiVersion: kueue.x-k8s.io/v1beta1
    > - apiVersion: kueue.x-k8s.io/v1beta2
        kind: ClusterQueue
        metadata:
          annotations:
            kubectl.kubernetes.io/last-applied-configuration: |
              {"apiVersion":"kueue.x-k8s.io/v1beta1","kind":"ClusterQueue","spec":{"cohort":"labs"}}
          managedFields:
          - apiVersion: kueue.x-k8s.io/v1beta1
            manager: kueue
          name: gpu
        spec:
    <     cohort: labs
    >     cohortName: labs
        status:
          fairSharing:
    <       admissionFairSharingStatus: {lastUpdate: "2026-01-01T00:00:00Z"}
            weightedShare: 0
    <     pendingWorkloadsStatus:
    <       lastChangeTime: "2026-01-01T00:00:00Z"
    < - apiVersion: kueue.x-k8s.io/v1beta1
    > - apiVersion: kueue.x-k8s.io/v1beta2
        kind: LocalQueue
        metadata: {name: main, namespace: lab}
        spec: {clusterQueue: gpu}
        status:
    <     flavorUsage:
    >     flavorsUsage:
          - name: a100
            resources: [{name: cpu, total: "2"}]
    <     flavors:
    <     - name: a100
      kind: List
    """)
    assert sorted((line, message.split(":")[0]) for line, message in notes) == [
        (17, "dropped status.fairSharing.admissionFairSharingStatus"),
        (19, "dropped status.pendingWorkloadsStatus"),
        (29, "dropped status.flavors"),
    ]


def test_a_typed_list_whose_items_have_no_type_is_migrated_whole():
    assert_migrates("""
    < apiVersion: kueue.x-k8s.io/v1beta1
    > apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueueList
      items:
      - metadata: {name: gpu}
    <   spec: {cohort: labs}
    >   spec: {cohortName: labs}
    """)


def test_a_half_migrated_object_is_finished():
    assert_migrates("""
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: gpu}
      spec:
    <   cohort: labs
    <   admissionChecks: [budget]
    <   flavorFungibility: {whenCanBorrow: Borrow}
    >   cohortName: labs
    >   admissionChecksStrategy:
    >     admissionChecks: [{name: budget}]
    >   flavorFungibility: {whenCanBorrow: MayStopSearch}
    """)


def test_two_different_cohorts_need_a_person():
    text = NEW + "kind: ClusterQueue\nmetadata: {name: gpu}\nspec:\n  cohort: a\n  cohortName: b\n"
    assert left_alone(text) == (5, "it has both `cohort` and `cohortName`, and they differ")


def test_a_key_written_twice_needs_a_person():
    line, message = left_alone(OLD + "kind: ClusterQueue\nmetadata: {name: gpu}\nspec:\n  cohort: a\n  cohort: b\n")
    assert (line, message.startswith("`cohort` is written twice")) == (6, True)


def test_an_alpha_cohort_gets_its_parent_name():
    assert_migrates("""
    < apiVersion: kueue.x-k8s.io/v1alpha1
    > apiVersion: kueue.x-k8s.io/v1beta2
      kind: Cohort
      metadata: {name: labs}
    < spec: {parent: campus}
    > spec: {parentName: campus}
    """)


def test_a_broken_document_is_reported_and_its_neighbours_are_migrated():
    flavor = OLD + "kind: ResourceFlavor\nmetadata: {name: a}\n"
    broken = OLD + "kind: ResourceFlavor\nmetadata:\n\tname: b\n"
    text, remarks = migrate_text(f"{flavor}---\n{broken}", MigrationContext())
    assert text == f"{flavor.replace(OLD, NEW)}---\n{broken}"
    assert [(each.line, "tab" in each.message) for each in remarks if each.kind == "left"] == [(8, True)]


def test_an_object_in_a_kyverno_generate_rule_is_migrated():
    assert_migrates("""
      apiVersion: kyverno.io/v1
      kind: ClusterPolicy
      metadata: {name: queues}
      spec:
        rules:
        - name: queue
          generate:
    <       apiVersion: kueue.x-k8s.io/v1beta1
    >       apiVersion: kueue.x-k8s.io/v1beta2
            kind: ClusterQueue
            name: "{{request.object.metadata.name}}"
            data:
              spec:
    <           cohort: labs
    >           cohortName: labs
    """)


def test_an_object_nested_in_another_is_migrated():
    assert_migrates("""
      apiVersion: kubernetes.crossplane.io/v1alpha2
      kind: Object
      spec:
        forProvider:
          manifest:
    <       apiVersion: kueue.x-k8s.io/v1beta1
    >       apiVersion: kueue.x-k8s.io/v1beta2
            kind: ClusterQueue
            metadata: {name: gpu}
    <       spec: {cohort: labs}
    >       spec: {cohortName: labs}
    """)


def test_the_queue_annotation_becomes_the_label():
    assert_migrates("""
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: only-annotation
    <   annotations:
    >   labels:
          kueue.x-k8s.io/queue-name: main
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: has-labels
        labels:
          team: vision
    >     kueue.x-k8s.io/queue-name: "main"  # shared
        annotations:
    <     kueue.x-k8s.io/queue-name: "main"  # shared
          owner: ops
      ---
      apiVersion: v1
      kind: Service
      metadata:
        name: no-job
        annotations: {kueue.x-k8s.io/queue-name: main}
    """)


def test_a_label_overrules_the_annotation():
    notes = assert_migrates("""
      apiVersion: batch/v1
      kind: Job
      metadata:
        labels: {kueue.x-k8s.io/queue-name: fast}
    <   annotations: {kueue.x-k8s.io/queue-name: slow}
    """)
    assert [(line, "names fast" in message) for line, message in notes] == [(5, True)]


def test_an_empty_new_name_gives_way_to_the_old_one():
    assert_migrates("""
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      spec:
    <   cohort: labs
    <   cohortName:
    >   cohortName: labs
    """)


def test_what_only_names_the_old_version_stays_and_is_pointed_out():
    notes = assert_migrates("""
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata:
        annotations: {url: /apis/kueue.x-k8s.io/v1beta1/workloads}
      spec:
        paramKind: {apiVersion: kueue.x-k8s.io/v1beta1, kind: ClusterQueue}
        matchConstraints:
          resourceRules:
          - apiGroups: [kueue.x-k8s.io]
            apiVersions: [v1beta1]
    """)
    assert [line for line, _ in notes] == [4, 6, 10]
