"""Values files that no release names: in a chart, in a `helm` command, or matched by a glob in the config."""

import pytest

from tests.support import check_project, needs, run, write_files

pytestmark = needs("helm")

CHART = {
    "charts/train/Chart.yaml": "apiVersion: v2\nname: train\nversion: 1.0.0\n",
    "charts/train/values.yaml": "name: train\nmemory: 4Gi\n",
    "charts/train/templates/job.yaml": """\
        apiVersion: batch/v1
        kind: Job
        metadata:
          name: {{ required "name it" .Values.name }}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
              - name: main
                image: "{{ .Values.image }}"
                resources:
                  limits:
                    memory: {{ .Values.memory }}
        """,
}
WRONG = "# a comment\nmemory: 4 gigs\n"


def places(report):
    return [(each["rule"], each["file"], each["line"]) for each in report["findings"]]


@pytest.mark.parametrize("name", ["values-prod.yaml", "values.prod.yml", "prod-values.yaml", "ci/big.yaml"])
def test_a_values_file_in_a_chart_is_a_build_beside_the_defaults(tmp_path, name):
    report = check_project(tmp_path, {**CHART, f"charts/train/{name}": WRONG})
    assert places(report) == [("invalid-quantity", f"charts/train/{name}", 2)]
    assert [each["file"] for each in report["findings"][0]["related"]] == ["charts/train/templates/job.yaml"]
    assert report["summary"]["objects"] == 2


@pytest.mark.parametrize(
    ("holder", "command"),
    [
        ("README.md", "Run `helm install bert charts/train -f runs/bert.yaml`."),
        ("runs/README.md", "    helm upgrade --install bert \\\r\n      ../charts/train/ --values=bert.yaml\r\n"),
        ("docs/guide.md", "cd ~/repo && helm template --debug bert ~/repo/charts/train -f $HOME/repo/runs/bert.yaml"),
        ("bin/run.sh", 'CHART="${ROOT}/charts/train"\nhelm install "$NAME" "$CHART" -f "${ROOT}/runs/bert.yaml" | cat'),
        ("Makefile", "VALUES ?= runs/bert.yaml\nrun:\n\t$(HELM) install bert ./charts/train -f $(VALUES)\n"),
        (
            ".github/workflows/deploy.yml",
            "steps:\n- run: >\n    helm upgrade --install bert charts/train\n"
            "    --set name=${{ github.sha }}\n    -f runs/bert.yaml\n",
        ),
        (".gitlab-ci.yml", "deploy:\n  script:\n  - helm install bert charts/train -f runs/bert.yaml\n"),
        ("helmfile.yaml", "releases:\n- {name: bert, chart: ./charts/train, values: [runs/bert.yaml]}\n"),
    ],
)
def test_a_helm_command_says_which_chart_a_values_file_is_for(tmp_path, holder, command):
    files = {**CHART, "runs/bert.yaml": WRONG, "runs/unnamed.yaml": WRONG, holder: command.encode()}
    assert places(check_project(tmp_path, files)) == [("invalid-quantity", "runs/bert.yaml", 2)]
    assert places(check_project(tmp_path, None, "runs/bert.yaml")) == [("invalid-quantity", "runs/bert.yaml", 2)]


@pytest.mark.parametrize(
    "arguments",
    [
        "charts/train -f runs/bert.yaml -f runs/mended.yaml",
        "charts/train -f runs/bert.yaml --set memory=8Gi",
        "charts/train -f runs/bert.yaml --set memory=$MEMORY",
        "charts/train -f runs/bert.yaml -f not-in-the-project.yaml",
        "acme/train -f runs/bert.yaml",
    ],
)
def test_a_value_that_the_command_does_not_leave_in_force_is_no_finding(tmp_path, arguments):
    files = {"runs/bert.yaml": WRONG, "runs/mended.yaml": "memory: 8Gi", "README.md": f"helm install b {arguments}"}
    assert places(check_project(tmp_path, CHART | files)) == []


@pytest.mark.parametrize(
    "rest",
    ["values: [runs/bert.yaml, {memory: 8Gi}]", "values: [runs/bert.yaml], set: [{name: memory, value: 8Gi}]", "3: 4"],
)
def test_a_helmfile_release_with_other_values_is_no_finding(tmp_path, rest):
    files = {"runs/bert.yaml": WRONG, "helmfile.yaml": f"releases: [7, {{chart: ./charts/train, {rest}}}]\n"}
    assert places(check_project(tmp_path, CHART | files)) == []


def test_a_commands_namespace_and_sets_are_applied(tmp_path):
    readme = "# Run\n\nhelm install b charts/train -f runs/bert.yaml -n research --set name=bert,memory=lots\n"
    report = check_project(tmp_path, {**CHART, "runs/bert.yaml": "image: bert", "README.md": readme})
    assert places(report) == [("invalid-quantity", "README.md", 3)]
    assert report["findings"][0]["message"].startswith("Job research/bert ")


def test_a_chart_that_is_always_given_values_need_not_render_without_them(tmp_path):
    files = {
        "charts/train/values.yaml": "memory: 4Gi",
        "charts/train/ci/a.yaml": "name: a",
        "charts/train/ci/b.yaml": "",
    }
    write_files(tmp_path, CHART | files)
    output = run("check", ".", folder=tmp_path).output
    assert "charts/train does not render with charts/train/ci/b.yaml" in output
    assert "default values" not in output


@pytest.mark.parametrize("chart", ["charts/train", "charts/*"])
def test_each_file_that_a_glob_in_the_config_matches_is_a_build(tmp_path, chart):
    files = {
        ".kqlint.yaml": f'helm:\n  "{chart}": [common.yaml, "runs/**/*.yaml"]\n',
        "common.yaml": "name: shared\n",
        "runs/a.yaml": "memory: 8Gi\n",
        "runs/deep/b.yaml": WRONG,
        "charts/train/values-not-inferred.yaml": WRONG,
    }
    report = check_project(tmp_path, CHART | files)
    assert places(report) == [("invalid-quantity", "runs/deep/b.yaml", 2)]
    assert report["findings"][0]["message"].startswith("Job shared ")
    assert report["summary"]["objects"] == 3


def test_a_glob_that_matches_nothing_is_refused_on_its_line(tmp_path):
    write_files(tmp_path, {**CHART, ".kqlint.yaml": 'helm:\n  charts/train:\n  - "runs/*.yaml"\n'})
    result = run("check", folder=tmp_path)
    assert result.exit_code == 2
    assert ".kqlint.yaml:3: there is no file or folder runs/*.yaml" in result.output


def test_a_command_in_the_charts_own_folder_names_it_with_a_dot(tmp_path):
    readme = "```sh\ncd charts/train\nhelm install bert . -f examples/bert.yaml\n```\n"
    report = check_project(tmp_path, CHART | {"README.md": readme, "charts/train/examples/bert.yaml": WRONG})
    assert [(each["file"], each["line"]) for each in report["findings"]] == [("charts/train/examples/bert.yaml", 2)]
