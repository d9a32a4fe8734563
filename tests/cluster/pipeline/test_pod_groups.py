from tests.support import ROOT, check

CASE = (ROOT / "tests" / "cases" / "own" / "pod-role-hash.yaml").read_text()


def test_a_role_with_capitals_keeps_the_pods_of_a_group_gated():
    """It has no recording: Kueue makes and deletes the Workload without end, so the state never holds."""
    text = CASE.replace("role-hash: worker", "role-hash: Worker")
    found = [each for each in check(text) if each["object"]["name"] == "same-role-0"]
    assert [(each["rule"], each["severity"], each["help"]) for each in found] == [
        ("invalid-pod-group", "error", "write worker")
    ]
    assert "role-hash: Worker" in text.splitlines()[found[0]["line"] - 1]
