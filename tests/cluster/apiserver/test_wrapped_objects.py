from tests.cluster.apiserver.objects import check, place

WRAPPER = """\
apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata: {name: train}
spec:
  components:
  - template:
      apiVersion: v1
      kind: Pod
      metadata: [name: train]
      spec: {containers: [{name: main, image: "trainer:1"}]}
"""


def test_metadata_of_the_wrong_type_in_a_component_is_a_warning():
    assert [*map(place, check(WRAPPER))] == [("warning", "wrong-type", 9)]
