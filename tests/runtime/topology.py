"""Writes, as a plain folder, the topology that AMD's driver shows in sysfs."""

import os

# c/mock_gpu.c has the same two numbers.
FIRST_GPU_ID = 4242
MEMORY_BYTES = 16 << 30

# Bits of a node's `capability` (kfd_sysfs.h).
WATCH_POINTS = 0x280
DOORBELL_TYPE_2 = 2 << 12
SRAM_ECC = 1 << 26
FIRST_SIMD_ID = 1 << 31
# libhsakmt goes by `gfx_target_version` only if its own table lacks the PCI device ID.
UNKNOWN_DEVICE_ID = 0xFFF0


def waves_per_simd(processor):
    if processor.startswith("gfx101"):
        return 20
    if is_rdna(processor):
        return 16
    return 8 if processor in ("gfx90a", "gfx942", "gfx950") else 10


def is_rdna(processor):
    return len(processor) == len("gfx1030")


def gpu_properties(node, gpu):
    processor = gpu.split(":")[0]
    major, minor, stepping = int(processor[3:-2]), int(processor[-2], 16), int(processor[-1], 16)
    simds_per_unit = 2 if is_rdna(processor) else 4
    return {
        "gfx_target_version": major * 10000 + minor * 100 + stepping,
        "vendor_id": 0x1002,
        "device_id": UNKNOWN_DEVICE_ID,
        "unique_id": node,
        "location_id": node << 8,  # The PCI bus has the node's number.
        "drm_render_minor": 127 + node,
        "capability": WATCH_POINTS | DOORBELL_TYPE_2 | (SRAM_ECC if "sramecc+" in gpu else 0),
        "cpu_cores_count": 0,
        "simd_count": 8 * simds_per_unit,
        "simd_per_cu": simds_per_unit,
        "simd_id_base": FIRST_SIMD_ID,
        "array_count": 2,
        "simd_arrays_per_engine": 2 if is_rdna(processor) else 1,
        "cu_per_simd_array": 4,
        "num_xcc": 1,
        "wave_front_size": 32 if is_rdna(processor) else 64,
        "max_waves_per_simd": waves_per_simd(processor),
        "lds_size_in_kb": 160 if processor == "gfx950" else 64,
        "max_slots_scratch_cu": 32,
        "mem_banks_count": 1,
        "caches_count": 2,
        "io_links_count": 1,
        "num_cp_queues": 8,
        "num_sdma_engines": 2,
        "num_sdma_queues_per_engine": 2,
        "max_engine_clk_fcompute": 2000,
        "fw_version": 999,
        "sdma_fw_version": 99,
    }


def gpu_files(node, gpu):
    memory = {"heap_type": 1, "size_in_bytes": MEMORY_BYTES, "flags": 0, "width": 256, "mem_clk_max": 1000}
    cache = {"processor_id_low": FIRST_SIMD_ID, "type": 9, "cache_line_size": 64}
    link = {"type": 2, "weight": 20, "flags": 1}
    return {
        f"nodes/{node}/gpu_id": FIRST_GPU_ID + node - 1,
        f"nodes/{node}/properties": gpu_properties(node, gpu),
        f"nodes/{node}/mem_banks/0/properties": memory,
        f"nodes/{node}/caches/0/properties": cache | {"level": 1, "size": 16},
        f"nodes/{node}/caches/1/properties": cache | {"level": 2, "size": 4096},
        f"nodes/{node}/io_links/0/properties": link | {"node_from": node, "node_to": 0},
        f"nodes/0/io_links/{node - 1}/properties": link | {"node_from": 0, "node_to": node},
    }


def cpu_files(gpu_count):
    memory = {"heap_type": 0, "size_in_bytes": MEMORY_BYTES, "flags": 0, "width": 64, "mem_clk_max": 3200}
    return {
        "generation_id": 1,
        "system_properties": {"platform_oem": 0, "platform_id": 0, "platform_rev": 0},
        "nodes/0/gpu_id": 0,
        "nodes/0/mem_banks/0/properties": memory,
        "nodes/0/properties": {
            "cpu_cores_count": os.cpu_count(),
            "cpu_core_id_base": 0,
            "simd_count": 0,
            "mem_banks_count": 1,
            "caches_count": 0,
            "io_links_count": gpu_count,
            "max_engine_clk_ccompute": 3000,
        },
    }


def write_topology(folder, gpus):
    """Node 0 is the CPU, and the GPUs follow from node 1."""
    files = cpu_files(len(gpus))
    for node, gpu in enumerate(gpus, start=1):
        files |= gpu_files(node, gpu)
    for name, content in files.items():
        is_table = isinstance(content, dict)
        lines = [f"{key} {value}" for key, value in content.items()] if is_table else [content]
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{line}\n" for line in lines))
