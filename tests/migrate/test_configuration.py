from tests.migrate.support import assert_migrates, left_alone

HEAD = """
    < apiVersion: config.kueue.x-k8s.io/v1beta1
    > apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
"""


def test_a_section_that_was_on_keeps_the_old_defaults():
    assert_migrates(
        HEAD
        + """\
      waitForPodsReady:
    <   enable: true
    >   timeout: 5m
    >   blockAdmission: true
      fairSharing:
    <   enable: true
    >   preemptionStrategies:
    >   - LessThanOrEqualToFinalShare
    >   - LessThanInitialShare
    """
    )


def test_a_section_that_was_off_goes_and_its_comments_stay():
    notes = assert_migrates(
        HEAD
        + """\
    < waitForPodsReady:
    <   enable: false  # not yet
    <   timeout: 10m
    < fairSharing:
    <   preemptionStrategies: [LessThanInitialShare]
    > # not yet
    """,
        target=(0, 18),
    )
    assert [(line, message.split(":")[0]) for line, message in notes] == [
        (3, "dropped waitForPodsReady"),
        (6, "dropped fairSharing"),
    ]


def test_waiting_for_pods_stays_off_where_the_target_turns_it_on_by_default():
    assert_migrates(
        HEAD
        + """\
    < waitForPodsReady: {enable: false}
    > featureGates:
    >   DisableWaitForPodsReady: true
    """
    )


def test_dropped_settings_are_reported():
    notes = assert_migrates(
        HEAD
        + """\
    < queueVisibility: {updateIntervalSeconds: 5}
      integrations:
        frameworks: [batch/job]
    <   podOptions: {}
    """,
        target=(0, 17),
    )
    assert [line for line, _ in notes] == [3, 6]


def test_a_configuration_in_a_config_map_is_edited_where_it_stands():
    notes = assert_migrates("""
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kueue-manager-config}
      data:
        controller_manager_config.yaml: |
    <     apiVersion: config.kueue.x-k8s.io/v1beta1
    >     apiVersion: config.kueue.x-k8s.io/v1beta2
          kind: Configuration

          # Gang scheduling.
          waitForPodsReady:
    <       enable: true
            timeout: 10m
            blockAdmission: false
        other: text
    """)
    assert [line for line, _ in notes] == [11]


def test_a_configuration_in_a_quoted_string_stays_a_quoted_string():
    assert_migrates(r"""
      apiVersion: v1
      kind: ConfigMap
      data:
    <   config: "apiVersion: config.kueue.x-k8s.io/v1beta1\nkind: Configuration\nfairSharing: {enable: false}\n"
    >   config: "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
    """)


def test_a_configuration_in_helm_values_in_an_application_is_migrated():
    assert_migrates("""
      managerConfig:
        controllerManagerConfigYaml: |-
    <     apiVersion: config.kueue.x-k8s.io/v1beta1
    >     apiVersion: config.kueue.x-k8s.io/v1beta2
          kind: Configuration
    <     fairSharing:
    <       enable: false
          namespace: ${NAMESPACE}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        source:
          helm:
            values: |
              managerConfig:
                controllerManagerConfigYaml: |
    <             apiVersion: config.kueue.x-k8s.io/v1beta1
    >             apiVersion: config.kueue.x-k8s.io/v1beta2
                  kind: Configuration
    """)


def test_a_switch_that_a_template_sets_needs_a_person():
    assert left_alone("""
        kind: ConfigMap
        apiVersion: v1
        data:
          config.yaml: |
            apiVersion: config.kueue.x-k8s.io/v1beta1
            kind: Configuration
            fairSharing:
              enable: {{ .Values.fair }}
        """) == (8, "a template writes `fairSharing.enable`")


def test_a_switch_left_in_a_v1beta2_configuration_is_taken_out():
    assert_migrates("""
      apiVersion: config.kueue.x-k8s.io/v1beta2
      kind: Configuration
      fairSharing:
    <   enable: true
        preemptionStrategies: [LessThanInitialShare]
    """)


def test_no_gate_is_added_where_the_chart_puts_gates_on_the_command_line():
    line, message = left_alone("""
        controllerManager:
          featureGates: [{name: PartialAdmission, enabled: true}]
        managerConfig:
          controllerManagerConfigYaml: |-
            apiVersion: config.kueue.x-k8s.io/v1beta1
            kind: Configuration
            waitForPodsReady: {enable: false}
        """)
    assert (line, message.endswith("these values set the gates elsewhere")) == (7, True)


def test_a_configuration_in_a_generators_literal_is_migrated():
    assert_migrates("""
      configMapGenerator:
      - name: kueue-manager-config
        literals:
        - |
    <     config.yaml=apiVersion: config.kueue.x-k8s.io/v1beta1
    >     config.yaml=apiVersion: config.kueue.x-k8s.io/v1beta2
          kind: Configuration
    """)
