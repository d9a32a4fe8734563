import pytest

from tests.cluster.operators.objects import QUEUED, custom, judged

CONFIGURATION = {
    "apiVersion": "config.kueue.x-k8s.io/v1beta2",
    "kind": "Configuration",
    "integrations": {"frameworks": ["sparkoperator.k8s.io/sparkapplication"]},
    "featureGates": {"SparkApplicationIntegration": True},
}


def spark(metadata=None, **fields):
    spec = {
        "type": "Scala",
        "sparkVersion": "4.0.0",
        "mainApplicationFile": "local:///a.jar",
        "driver": {},
        "executor": {},
    }
    return custom("sparkoperator.k8s.io/v1beta2", "SparkApplication", metadata, spec | fields)


def ingress(port, url):
    return {"servicePort": port, "servicePortName": "ui", "ingressURLFormat": url}


@pytest.mark.parametrize(
    ("written", "rule", "line"),
    [
        (spark({"name": "etl-v1.2"}), "invalid-name", "name: etl-v1.2"),
        (spark(sparkVersion="2.4.8", driver={"template": {"metadata": {}}}), "conflicting-fields", "template:"),
        (spark(driverIngressOptions=[ingress(80, "a"), ingress(80, "b")]), "duplicate-entry", "servicePort: 80"),
    ],
)
def test_the_webhook_refuses(written, rule, line):
    assert judged(written)[:2] == ("rejected", [("error", rule, line)])


@pytest.mark.parametrize(
    ("version", "memory", "severities"),
    [("3.5.0", "4Gi", ["error"]), ("3.5.0", "1.5g", ["error"]), ("4.0.0", "4Gi", ["warning"]), ("3.5.0", "4G", [])],
)
def test_spark_reads_only_javas_sizes(version, memory, severities):
    findings = judged(spark(sparkVersion=version, driver={"memory": memory})).findings
    assert findings == [(each, "invalid-value", f"memory: {memory}") for each in severities]


def test_kueue_sees_the_operators_defaults():
    result = judged(CONFIGURATION, spark(QUEUED))
    assert (result.outcome, result.findings, result.counts) == ("ok", [], {"driver": 1, "executor": 1})


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"sparkConf": {"spark.executor.instances": "3"}}, "spark.executor.instances: '3'"),
        ({"executor": {"cores": 4}}, "cores: 4"),
    ],
)
def test_what_spark_reads_and_kueue_does_not_is_told(fields, line):
    assert judged(CONFIGURATION, spark(QUEUED, **fields))[:2] == ("ok", [("warning", "quota-miscounted", line)])


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        ({"driver": {"cores": 8}}, "ok"),
        ({"driver": {"cores": 9}}, "unschedulable"),
        ({"driver": {"memory": "29g"}}, "ok"),
        ({"driver": {"memory": "30g"}}, "unschedulable"),
        ({"driver": {"memory": "30g", "memoryOverhead": "1g"}}, "ok"),
        ({"driver": {"memory": "24g"}, "type": "Python"}, "unschedulable"),
        ({"nodeSelector": {"rack": "c"}}, "unschedulable"),
    ],
)
def test_a_node_must_hold_the_pod_that_spark_builds(fields, outcome):
    assert judged(spark(**fields)).outcome == outcome
