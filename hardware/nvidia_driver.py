"""Asks NVIDIA's libraries directly, and puts a load on a GPU. Each answer is a line of JSON.

  visible        What CUDA shows in this environment
  identify       The first of those GPUs
  energy PCI     A GPU's energy counter, in joules
  work SECONDS   Keeps the first GPU busy, and says what that took
  serve          Holds the first GPU, and obeys "allocate BYTES" and "spin" until its input ends
"""

from __future__ import annotations

import ctypes
import json
import os
import select
import sys
import time
import uuid
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_ubyte, c_uint, c_uint64, c_void_p
from typing import Any

# The arguments of each function. A test compares them with the vendor's headers.
FUNCTIONS: dict[str, list[Any]] = {
    "cuInit": [c_uint],
    "cuDeviceGetCount": [POINTER(c_int)],
    "cuDeviceGet": [POINTER(c_int), c_int],
    "cuDeviceGetUuid_v2": [c_void_p, c_int],
    "cuDeviceGetPCIBusId": [c_char_p, c_int, c_int],
    "cuDevicePrimaryCtxRetain": [POINTER(c_void_p), c_int],
    "cuCtxPushCurrent_v2": [c_void_p],
    "cuCtxSynchronize": [],
    "cuMemAlloc_v2": [POINTER(c_uint64), c_size_t],
    "cuMemsetD8_v2": [c_uint64, c_ubyte, c_size_t],
    "cuModuleLoadData": [POINTER(c_void_p), c_void_p],
    "cuModuleGetFunction": [POINTER(c_void_p), c_void_p, c_char_p],
    "cuLaunchKernel": [c_void_p, *[c_uint] * 7, c_void_p, POINTER(c_void_p), POINTER(c_void_p)],
    "nvmlInit_v2": [],
    "nvmlDeviceGetHandleByPciBusId_v2": [c_char_p, POINTER(c_void_p)],
    "nvmlDeviceGetTotalEnergyConsumption": [c_void_p, POINTER(c_uint64)],
    "nvmlDeviceGetUtilizationRates": [c_void_p, c_void_p],
}

# Each thread multiplies and adds, and stores the result so that the loop is not optimised away.
PTX = b"""
.version 6.0
.target sm_50
.address_size 64

.visible .entry spin(.param .u64 result, .param .u32 rounds)
{
    .reg .pred %more;
    .reg .u32 %left, %thread;
    .reg .f32 %value;
    .reg .u64 %place;

    ld.param.u64 %place, [result];
    ld.param.u32 %left, [rounds];
    mov.u32 %thread, %tid.x;
    cvt.rn.f32.u32 %value, %thread;
again:
    fma.rn.f32 %value, %value, 0f3F7FBE77, 0f3F000000;
    sub.u32 %left, %left, 1;
    setp.ne.u32 %more, %left, 0;
    @%more bra again;
    cvta.to.global.u64 %place, %place;
    st.global.f32 [%place], %value;
    ret;
}
"""

# About 3e11 operations, or some tens of milliseconds on an H100.
BLOCKS, THREADS, ROUNDS = 4096, 256, 1 << 18
SCRATCH_BYTES = 256 << 20
LOAD_TIMEOUT = 10


class DriverError(Exception):
    pass


class Library:
    def __init__(self, soname: str) -> None:
        self.library = ctypes.CDLL(soname)

    def result_of(self, name: str, *arguments: object) -> int:
        function = self.library[name]
        function.argtypes = FUNCTIONS[name]
        return int(function(*arguments))

    def call(self, name: str, *arguments: object) -> None:
        result = self.result_of(name, *arguments)
        if result:
            raise DriverError(f"{name}() returned {result}")


class NvmlGpu:
    """One GPU in NVML."""

    def __init__(self, pci: str) -> None:
        self.nvml, self.handle = Library("libnvidia-ml.so.1"), c_void_p()
        self.nvml.call("nvmlInit_v2")
        self.nvml.call("nvmlDeviceGetHandleByPciBusId_v2", pci.encode(), byref(self.handle))

    def joules(self) -> float:
        millijoules = c_uint64()
        self.nvml.call("nvmlDeviceGetTotalEnergyConsumption", self.handle, byref(millijoules))
        return millijoules.value / 1000

    def utilization(self) -> int | None:
        rates = (c_uint * 2)()
        failed = self.nvml.result_of("nvmlDeviceGetUtilizationRates", self.handle, rates)
        return None if failed else int(rates[0])


def describe(cuda: Library, ordinal: int) -> dict[str, Any]:
    device, raw, pci = c_int(), (c_ubyte * 16)(), ctypes.create_string_buffer(32)
    cuda.call("cuDeviceGet", byref(device), ordinal)
    cuda.call("cuDeviceGetUuid_v2", raw, device)
    cuda.call("cuDeviceGetPCIBusId", pci, len(pci), device)
    return {"handle": device.value, "uuid": str(uuid.UUID(bytes=bytes(raw))),
            "pci": pci.value.decode(), "pid": os.getpid()}


def visible() -> dict[str, Any]:
    cuda, count = Library("libcuda.so.1"), c_int()
    result = cuda.result_of("cuInit", 0)
    if not result:
        cuda.call("cuDeviceGetCount", byref(count))
    return {"result": result,
            "uuids": [describe(cuda, ordinal)["uuid"] for ordinal in range(count.value)]}


class Gpu:
    """CUDA's first device, with a context."""

    def __init__(self) -> None:
        self.cuda, context = Library("libcuda.so.1"), c_void_p()
        self.cuda.call("cuInit", 0)
        self.identity = describe(self.cuda, 0)
        self.cuda.call("cuDevicePrimaryCtxRetain", byref(context), self.identity["handle"])
        self.cuda.call("cuCtxPushCurrent_v2", context)
        self.scratch = self.allocate(SCRATCH_BYTES)

        # A container may lack the library that compiles PTX. Filling memory is a load too.
        module, self.kernel = c_void_p(), c_void_p()
        if not self.cuda.result_of("cuModuleLoadData", byref(module), PTX):
            self.cuda.call("cuModuleGetFunction", byref(self.kernel), module, b"spin")

    def allocate(self, size: int) -> c_uint64:
        address = c_uint64()
        self.cuda.call("cuMemAlloc_v2", byref(address), size)
        return address

    def work_briefly(self) -> None:
        if self.kernel:
            rounds = c_uint(ROUNDS)
            parameters = (c_void_p * 2)(ctypes.addressof(self.scratch), ctypes.addressof(rounds))
            self.cuda.call("cuLaunchKernel", self.kernel, BLOCKS, 1, 1, THREADS, 1, 1, 0, None,
                           parameters, None)
        else:
            for value in range(100):
                self.cuda.call("cuMemsetD8_v2", self.scratch, value, SCRATCH_BYTES)
        self.cuda.call("cuCtxSynchronize")


def answer(value: object) -> None:
    print(json.dumps(value), flush=True)


def work(seconds: float) -> dict[str, Any]:
    gpu = Gpu()
    nvml_gpu = NvmlGpu(gpu.identity["pci"])
    before, end = nvml_gpu.joules(), time.monotonic() + seconds
    while time.monotonic() < end:
        gpu.work_briefly()
    return {**gpu.identity, "joules": nvml_gpu.joules() - before}


def spin(gpu: Gpu) -> None:
    nvml_gpu, end = NvmlGpu(gpu.identity["pci"]), time.monotonic() + LOAD_TIMEOUT
    while True:
        gpu.work_briefly()
        utilization = nvml_gpu.utilization()
        if utilization is None or utilization >= 80:
            break
        if time.monotonic() > end:
            raise DriverError(f"the load brought the GPU to only {utilization}%")
    answer({"utilization": utilization, "kind": "kernel" if gpu.kernel else "memset"})
    while not select.select([sys.stdin], [], [], 0)[0]:
        gpu.work_briefly()


def serve() -> None:
    gpu = Gpu()
    answer(gpu.identity)
    for line in sys.stdin:
        if line.startswith("allocate"):
            answer(gpu.allocate(int(line.split()[1])).value)
        else:
            spin(gpu)


def main(verb: str = "", argument: str = "") -> None:
    if verb == "visible":
        answer(visible())
    elif verb == "identify":
        answer(Gpu().identity)
    elif verb == "energy":
        answer(NvmlGpu(argument).joules())
    elif verb == "work":
        answer(work(float(argument)))
    elif verb == "serve":
        serve()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:3])
    except (DriverError, OSError, AttributeError) as error:
        sys.exit(str(error))
