"""Settings with which Kueue does not start, and that the recorder cannot try because it sets them itself."""

import pytest

from tests import support
from tests.cluster.apiserver.objects import check, place

SPARK = "integrations: {frameworks: [sparkoperator.k8s.io/sparkapplication]}"


def configuration(settings):
    """The settings start on line 3."""
    return f"apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n{settings}\n"


@pytest.mark.parametrize(
    ("template", "good", "bad"),
    [
        ("internalCertManagement: {webhookServiceName: %s}", "hooks", "1hooks"),
        ("internalCertManagement: {enable: %s, webhookSecretName: My_Secret}", "false", "true"),
        ("tls: {minVersion: %s, cipherSuites: [TLS_AES_128_GCM_SHA256]}", "VersionTLS12", "VersionTLS13"),
        ("visibilityServer: {bindAddress: '%s'}", "::1", "0.0.0.0:8082"),
        ("visibilityServer: {bindPort: %s}", "65535", "65536"),
        ("multiKueue: {externalFrameworks: [{name: %s}]}", "Job.v1alpha1.batch.volcano.sh", "Job.v1.batch"),
    ],
)
def test_a_setting_is_refused_only_past_its_bound(template, good, bad):
    assert support.check(configuration(template % good)) == []
    assert [*map(place, support.check(configuration(template % bad)))] == [("error", "invalid-configuration", 3)]


@pytest.mark.parametrize(("gates", "severity"), [("", "warning"), ("featureGates: {PartialAdmission: true}", "error")])
def test_the_spark_gate_may_be_on_the_command_line_unless_the_configuration_has_gates(gates, severity):
    found = check(configuration(f"{SPARK}\n{gates}"), kueue_version=(0, 19))
    assert [*map(place, found)] == [(severity, "invalid-configuration", 3)]
