import pytest

from tests.cluster.apiserver.objects import check, kueue, only, place, queue
from tests.support import check_project, run

OLD_FLAVOR = kueue("ResourceFlavor", version="v1beta1")
NEW_FLAVOR = kueue("ResourceFlavor")


@pytest.mark.parametrize("minor", range(3, 15))
def test_v1beta1_is_clean_up_to_0_14(minor):
    assert check(OLD_FLAVOR, kueue_version=(0, minor)) == []


@pytest.mark.parametrize("minor", range(15, 20))
def test_v1beta1_is_a_warning_while_it_is_deprecated(minor):
    finding = only(OLD_FLAVOR, kueue_version=(0, minor))
    assert place(finding) == ("warning", "deprecated-api", 1)
    assert "deprecated since Kueue 0.15 and not served from 0.20" in finding["message"]
    assert "kqlint migrate" in finding["help"]


def test_v1beta1_is_an_error_in_0_20():
    finding = only(OLD_FLAVOR, kueue_version=(0, 20))
    assert place(finding) == ("error", "api-not-served", 1)
    assert "removed in 0.20" in finding["message"]
    assert "kqlint migrate" in finding["help"]


@pytest.mark.parametrize("minor", range(15, 21))
def test_v1beta2_is_clean_from_0_15(minor):
    assert check(NEW_FLAVOR, kueue_version=(0, minor)) == []


def test_v1beta2_is_not_served_yet_in_0_14():
    finding = only(NEW_FLAVOR, kueue_version=(0, 14))
    assert place(finding) == ("error", "api-not-served", 1)
    assert "came with 0.15" in finding["message"]
    assert finding["help"].startswith("use kueue.x-k8s.io/v1beta1, or set --kueue-version")


@pytest.mark.parametrize(
    ("version", "minor", "help"),
    [
        ("v1alpha1", 13, None),
        ("v1alpha1", 14, "use kueue.x-k8s.io/v1beta1"),
        ("v1alpha1", 19, "use kueue.x-k8s.io/v1beta2"),
        ("v1beta1", 13, "use kueue.x-k8s.io/v1alpha1"),
        ("v1beta1", 14, None),
    ],
)
def test_older_releases_go_by_the_table_of_served_versions(version, minor, help):
    findings = check(kueue("Topology", "{levels: [{nodeLabel: rack}]}", version), kueue_version=(0, minor))
    assert [(each["rule"], each["help"].partition(",")[0]) for each in findings] == [("api-not-served", help)] * bool(
        help
    )


def test_older_releases_use_the_nearest_schema():
    finding = only(queue("cohrot: labs", "v1beta1"), kueue_version=(0, 9))
    assert (place(finding), finding["help"]) == (("error", "unknown-field", 4), "did you mean cohort?")


def test_a_field_newer_than_the_target_names_the_release_that_brought_it():
    text = queue("concurrentAdmissionPolicy: {migration: {mode: TryPreferredFlavors}}")
    finding = only(text, kueue_version=(0, 15))
    assert place(finding) == ("error", "unknown-field", 4)
    assert finding["message"].endswith("has no field concurrentAdmissionPolicy before Kueue 0.18")
    assert "unknown-field" not in [each["rule"] for each in check(text, kueue_version=(0, 18))]


def test_a_configuration_that_is_refused_says_that_kueue_will_not_start():
    finding = only("apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\nwaitForPodsReady: {enable: true}\n")
    assert place(finding) == ("error", "unknown-field", 3)
    assert finding["message"].startswith("Kueue will not start with this Configuration: ")


@pytest.mark.parametrize(
    ("option", "version", "known"),
    [
        ("--kueue-version", "0.21", "0.3 to 0.20"),
        ("--kueue-version", "0.2", "0.3 to 0.20"),
        ("--kubernetes-version", "1.24", "1.25 to 1.37"),
        ("--kubernetes-version", "1.38", "1.25 to 1.37"),
    ],
)
def test_a_version_that_cannot_be_judged_stops_the_run(option, version, known, tmp_path):
    result = run("check", "-", option, version, folder=tmp_path, stdin=NEW_FLAVOR)
    assert result.exit_code == 2
    assert known in result.stderr


@pytest.mark.parametrize(
    ("kueue", "kubernetes", "warns"), [("0.19", "1.28", True), ("0.19", "1.29", False), ("0.11", "1.28", False)]
)
def test_an_unsupported_pair_of_targets_is_a_warning(kueue, kubernetes, warns, tmp_path):
    result = run(
        "check", "-", "--kueue-version", kueue, "--kubernetes-version", kubernetes, folder=tmp_path, stdin=OLD_FLAVOR
    )
    assert result.exit_code == 0
    assert (f"warning: Kueue {kueue} needs Kubernetes 1.29 or newer" in result.stdout) == warns


def target_line(folder, files, *options):
    check_project(folder, {"flavor.yaml": OLD_FLAVOR} | files)
    return next(line for line in run("check", *options, folder=folder).stdout.splitlines() if line.startswith("Target"))


PINS = {
    "image": "containers:\n- name: manager\n  image: example.com/kueue/kueue:v0.14.2\n",
    "release": "resources:\n- https://github.com/kubernetes-sigs/kueue/releases/download/v0.14.2/manifests.yaml\n",
    "chart": "dependencies:\n- name: kueue\n  version: 0.14.2\n",
}


@pytest.mark.parametrize(("pin", "line"), [("image", 3), ("release", 2), ("chart", 3)])
def test_the_one_version_that_the_project_pins_is_the_target(pin, line, tmp_path):
    expected = f"Target: Kueue 0.14.2 (pinned in install.yaml:{line}), Kubernetes 1.37 (default)"
    assert target_line(tmp_path, {"install.yaml": PINS[pin]}) == expected


def test_two_pinned_versions_leave_the_default(tmp_path):
    files = {"a.yaml": PINS["chart"], "b.yaml": PINS["chart"].replace("14", "16")}
    assert "Kueue 0.19 (default)" in target_line(tmp_path, files)


def test_a_comment_pins_nothing(tmp_path):
    assert "Kueue 0.19 (default)" in target_line(tmp_path, {"a.yaml": "# image: example.com/kueue:v0.14.2\n"})


def test_the_config_outranks_a_pin_and_the_option_outranks_the_config(tmp_path):
    files = {"install.yaml": PINS["chart"], ".kqlint.yaml": 'kueueVersion: "0.16"\nkubernetesVersion: "1.33"\n'}
    assert target_line(tmp_path, files) == "Target: Kueue 0.16 (config), Kubernetes 1.33 (config)"
    assert "Kueue 0.17.3 (--kueue-version)" in target_line(tmp_path, files, "--kueue-version", "v0.17.3")


def test_a_fault_that_rests_on_a_pin_elsewhere_is_only_a_warning(tmp_path):
    (finding,) = check_project(tmp_path, {"install.yaml": PINS["chart"], "flavor.yaml": NEW_FLAVOR})["findings"]
    assert place(finding) == ("warning", "api-not-served", 1)
