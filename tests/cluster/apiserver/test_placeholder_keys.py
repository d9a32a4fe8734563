"""A placeholder where a key belongs may stand for any entry that is not written, and for no other."""

from tests.cluster.apiserver.objects import check, job, kueue, only, place


def test_it_may_be_a_field_that_is_needed():
    assert check(job().replace("restartPolicy: Never", "${POLICY}: Never")) == []
    assert check(kueue("ClusterQueue", "{'${SELECTOR}': {}}")) == []


def test_it_may_be_the_limit_of_a_request():
    assert check(job(container="resources: {requests: {nvidia.com/gpu: 1}, limits: {'${GPU}': 1}}")) == []


def test_it_does_not_excuse_a_field_that_is_written():
    text = job(pod="${EXTRA}: x").replace("Never", "Always")
    assert place(only(text)) == ("error", "invalid-restart-policy", 8)
