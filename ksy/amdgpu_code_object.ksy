meta:
  id: amdgpu_code_object
  title: AMDGPU code object
  file-extension:
    - co
    - hsaco
  license: MIT
  ks-version: '0.11'
  imports:
    - elf_object
doc: |
  An ELF file that holds the kernels for one AMD GPU target. The header names
  the target, notes describe the kernels, and each kernel has a descriptor that
  the hardware reads at launch.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/docs/AMDGPUUsage.rst ELF Code Object
seq:
  - id: elf
    type: elf_object
    valid:
      expr: _.header.machine == 224
instances:
  is_hsa:
    value: elf.os_abi == os_abis::hsa.to_i
  code_object_version:
    value: elf.abi_version + 2
    if: is_hsa
    doc: V1 also reads as 2; only the code object version note tells them apart.
  flags:
    -orig-id: e_flags
    pos: 0
    type: amdgpu_flags(elf.header.flags, is_hsa and elf.abi_version >= 2)
types:
  amdgpu_flags:
    doc: |
      V4 and later give each feature two bits. V3, PAL, Mesa and V2 as clang 14
      writes it give each feature one bit, which is set for both on and any.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/docs/AMDGPUUsage.rst Header
    params:
      - id: word
        type: u4
      - id: is_v4_layout
        type: bool
    instances:
      machine:
        -orig-id: EF_AMDGPU_MACH
        value: word & 0xff
        doc: The processor; 0 when the header names none.
      xnack:
        -orig-id: EF_AMDGPU_FEATURE_XNACK_V4
        value: (word >> 8) & 3
        enum: feature_states
        if: is_v4_layout
      sramecc:
        -orig-id: EF_AMDGPU_FEATURE_SRAMECC_V4
        value: (word >> 10) & 3
        enum: feature_states
        if: is_v4_layout
      generic_version:
        -orig-id: EF_AMDGPU_GENERIC_VERSION
        value: (word >> 24) & 0xff
        if: is_v4_layout
        doc: From V6 on, 1 or more for a generic processor; otherwise 0.
      is_xnack_v3:
        -orig-id: EF_AMDGPU_FEATURE_XNACK_V3
        value: (word & 0x100) != 0
        if: not is_v4_layout
      is_sramecc_v3:
        -orig-id: EF_AMDGPU_FEATURE_SRAMECC_V3
        value: (word & 0x200) != 0
        if: not is_v4_layout
enums:
  os_abis:
    0:
      id: no_os
      -orig-id: ELFOSABI_NONE
    64:
      id: hsa
      -orig-id: ELFOSABI_AMDGPU_HSA
    65:
      id: pal
      -orig-id: ELFOSABI_AMDGPU_PAL
    66:
      id: mesa3d
      -orig-id: ELFOSABI_AMDGPU_MESA3D
  feature_states:
    0:
      id: unsupported
      -orig-id: UNSUPPORTED_V4
    1:
      id: either
      -orig-id: ANY_V4
    2:
      id: disabled
      -orig-id: OFF_V4
    3:
      id: enabled
      -orig-id: ON_V4
  relocation_types:
    0:
      id: no_relocation
      -orig-id: R_AMDGPU_NONE
    1:
      id: abs32_lo
      -orig-id: R_AMDGPU_ABS32_LO
    2:
      id: abs32_hi
      -orig-id: R_AMDGPU_ABS32_HI
    3:
      id: abs64
      -orig-id: R_AMDGPU_ABS64
    4:
      id: rel32
      -orig-id: R_AMDGPU_REL32
    5:
      id: rel64
      -orig-id: R_AMDGPU_REL64
    6:
      id: abs32
      -orig-id: R_AMDGPU_ABS32
    7:
      id: gotpcrel
      -orig-id: R_AMDGPU_GOTPCREL
    8:
      id: gotpcrel32_lo
      -orig-id: R_AMDGPU_GOTPCREL32_LO
    9:
      id: gotpcrel32_hi
      -orig-id: R_AMDGPU_GOTPCREL32_HI
    10:
      id: rel32_lo
      -orig-id: R_AMDGPU_REL32_LO
    11:
      id: rel32_hi
      -orig-id: R_AMDGPU_REL32_HI
    13:
      id: relative64
      -orig-id: R_AMDGPU_RELATIVE64
    14:
      id: rel16
      -orig-id: R_AMDGPU_REL16
