"""Half-precision arithmetic, where the device has it."""

import torch


def fast_products(device: torch.device) -> torch.autocast:
    """Matrix products in bfloat16, where that is faster than float32."""
    if device.type == "cuda":
        faster = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has = torch.cpu.get_capabilities()
        # Only AMD has SSE4a. Without AMX, Intel's bfloat16 runs at half the rate of its float32.
        faster = has.get("amx_bf16") or (has.get("avx512_bf16") and has.get("sse4a"))
    return torch.autocast(device.type, torch.bfloat16, enabled=bool(faster))


def for_products(matrix: torch.Tensor) -> torch.Tensor:
    """Cast once what `fast_products` would cast for each product: it caches only parameters."""
    return matrix.bfloat16() if torch.is_autocast_enabled(matrix.device.type) else matrix


def freeze_for_products(model: torch.nn.Module, device: torch.device) -> None:
    """Cast frozen layers for good. The model then runs only under `fast_products`."""
    with fast_products(device):
        for layer in model.modules():
            if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
                layer.weight.data = for_products(layer.weight)
