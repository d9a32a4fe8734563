"""What the three sources lack or state otherwise. docs/nodes.md says where each fact is from."""

AWS_MODELS = {
    ("a100", "40960"): "a100-40gb",
    ("a100", "81920"): "a100-80gb",
    ("h100", "81920"): "h100-80gb",
    ("rtx-pro-server-6000", "98304"): "rtx-pro-6000",
}
GKE_MODELS = {"nvidia-tesla-a100": "a100-40gb", "nvidia-h100-mega-80gb": "h100-80gb", "nvidia-h200-141gb": "h200"}

# The source gives the share of a core that these are sure of. Their nodes report two.
GCP_VCPUS = {"e2-micro": 2, "e2-small": 2, "e2-medium": 2}

# The first pattern that a size's name has gives its GPU.
AZURE_MODELS = [
    ("NC.*_H100_", "h100-nvl"),
    ("_H100_", "h100-80gb"),
    ("_H200_", "h200"),
    ("_A100_", "a100-80gb"),
    ("ND96asr_v4", "a100-40gb"),
    ("_A10_", "a10"),
    ("_T4_", "t4"),
    ("_MI300X_", "mi300x"),
    (r"NC\d+r?s_v3|ND40rs_v2", "v100"),
    (r"NV\d+s_v[23]", "m60"),
    (r"NV\d+as_v4", "mi25"),
]
AZURE_GPU_COUNTS = {"Standard_ND96is_MI300X_v5": 8}
# FPGAs, and AMD GPUs whose count the source does not give.
AZURE_LEFT_OUT = (
    "Standard_NP",
    "Standard_NG",
    *(f"Standard_NV{cpu}ads_V710" for cpu in (4, 8, 12, 24)),
    "Standard_NV28",
)

# Types whose slices have two dimensions, in these sizes. The others' follow a rule, or are not known.
_FLAT = ["1x1", "2x2", "2x4", "4x4", "4x8", "8x8", "8x16", "16x16"]
TPU_TOPOLOGIES = {"tpu-v5-lite-podslice": _FLAT, "tpu-v6e-slice": _FLAT, "tpu-v5-lite-device": _FLAT[:3]}


def _seven_slices(small: int, double: int, two: int, half: int, whole: int) -> dict[str, int]:
    """The profiles of a GPU with seven compute slices, from the GB in their names, with how many fit on one GPU."""
    return {
        f"1g.{small}gb": 7,
        f"1g.{double}gb": 4,
        f"2g.{two}gb": 3,
        f"3g.{half}gb": 2,
        f"4g.{half}gb": 1,
        f"7g.{whole}gb": 1,
    }


# A model with no profiles has no MIG. One that is not listed is not known.
MIG_PROFILES: dict[str, dict[str, int]] = {
    "a30": {"1g.6gb": 4, "2g.12gb": 2, "4g.24gb": 1},
    "a100-40gb": _seven_slices(5, 10, 10, 20, 40),
    "a100-80gb": _seven_slices(10, 20, 20, 40, 80),
    "h100-80gb": _seven_slices(10, 20, 20, 40, 80),
    "h100-nvl": _seven_slices(12, 24, 24, 47, 94),
    "h200": _seven_slices(18, 35, 35, 71, 141),
    "b200": _seven_slices(23, 45, 45, 90, 180),
    "gb200": _seven_slices(23, 47, 47, 93, 186),
    "b300": _seven_slices(34, 67, 67, 135, 269),
    "gb300": _seven_slices(35, 70, 70, 139, 278),
    "rtx-pro-6000": {"1g.24gb": 4, "2g.48gb": 2, "4g.96gb": 1},
    **{model: {} for model in ("a10", "a10g", "k80", "l4", "l40s", "m60", "p4", "p100", "t4", "t4g", "v100")},
}
