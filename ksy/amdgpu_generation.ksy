meta:
  id: amdgpu_generation
  title: Generation of an AMDGPU processor
  application: ROCm
  license: MIT
  ks-version: '0.9'
doc: |
  Reads nothing. Maps the processor in an ELF header to the parameter of
  `amdgpu_kernel_descriptor`. Processors are numbered in the order in which
  LLVM learned of them, so it takes a table.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Header
-webide-representation: '{number:dec}'
params:
  - id: machine
    -orig-id: EF_AMDGPU_MACH
    type: u1
instances:
  numbers:
    # Eight to a line, from gfx600 (0x20) to 0x67.
    value: |
      [ 60,  60,  70,  70,  70,  70,  70,   0,
        80,  80,  80,  80,  90,  90,  90,  90,
        90,  90,  90, 100, 100, 100, 100, 100,
       100, 100,  60,  70,  80, 100, 100,  91,
        91, 110, 100, 110, 110, 100, 110, 110,
       120, 125, 110,  91,  91,   0, 120,  91,
       130,  90, 100, 100, 110, 110,   0, 110,
       110, 120, 125, 125, 110, 110, 110,  91,
         0,   0, 110, 130,   0,   0,   0,   0]
  number:
    value: 'machine >= 0x20 and machine < 0x68 ? numbers[machine - 0x20] : 0'
    doc: 0 for a processor whose descriptor is not known.
