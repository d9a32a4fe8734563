from tests.resolve.objects import gaps
from tests.support import check_project

CONFIG_MAP = """\
apiVersion: v1
kind: ConfigMap
metadata: {name: kueue-manager-config}
data:
  config.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    integrations: {frameworks: [batch/job]}
"""


def test_a_configuration_that_does_not_parse_is_counted(tmp_path):
    assert gaps(check_project(tmp_path, {"a.yaml": CONFIG_MAP})) == ""
    broken = {"a.yaml": CONFIG_MAP.replace("job]", "job")}
    assert "Configuration in a ConfigMap is not YAML" in gaps(check_project(tmp_path, broken))
