meta:
  id: amdgpu_notes
  title: Notes of an AMDGPU code object
  license: MIT
  ks-version: '0.11'
doc: |
  The content of a note section or segment. Names and bodies are padded to four
  bytes whatever the section's alignment says: V1 objects declare 8 and pad
  to 4. A linker concatenates notes, so there may be several metadata notes.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/docs/AMDGPUUsage.rst Note Records
params:
  - id: is_le
    type: bool
types:
  note_header:
    -orig-id: Elf_Nhdr
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    seq:
      - id: len_owner
        -orig-id: n_namesz
        type: u4
        valid:
          max: _io.size - _io.pos
        doc: Includes the final NUL.
      - id: len_body
        -orig-id: n_descsz
        type: u4
        valid:
          max: _io.size - _io.pos
      - id: note_type
        -orig-id: n_type
        type: u4
        doc: |
          See the enum `note_types`. Type 32 belongs to the owner `AMDGPU`, the
          others to `AMD`.
  code_object_version_note:
    -orig-id: amdgpu_hsa_note_code_object_version_s
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    seq:
      - id: major_version
        -orig-id: major_version
        type: u4
      - id: minor_version
        -orig-id: minor_version
        type: u4
  hsail_note:
    -orig-id: amdgpu_hsa_note_hsail_s
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    seq:
      - id: hsail_major_version
        -orig-id: hsail_major_version
        type: u4
      - id: hsail_minor_version
        -orig-id: hsail_minor_version
        type: u4
      - id: profile
        -orig-id: profile
        type: u1
      - id: machine_model
        -orig-id: machine_model
        type: u1
      - id: default_float_round
        -orig-id: default_float_round
        type: u1
  isa_version_note:
    -orig-id: amdgpu_hsa_note_isa_s
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    seq:
      - id: len_vendor
        -orig-id: vendor_name_size
        type: u2
      - id: len_architecture
        -orig-id: architecture_name_size
        type: u2
      - id: major_version
        -orig-id: major
        type: u4
      - id: minor_version
        -orig-id: minor
        type: u4
      - id: stepping
        -orig-id: stepping
        type: u4
        doc: Also encodes xnack, so that `gfx906:xnack+` is 9.0.7.
      - id: vendor
        -orig-id: vendor_and_architecture_name
        size: len_vendor
        type: strz
        encoding: UTF-8
      - id: architecture
        -orig-id: vendor_and_architecture_name
        type: strz
        encoding: UTF-8
        eos-error: false
        doc: |
          Not read by its stated length, because V1 objects count a final NUL
          that they do not store.
  pal_register:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: One item of the legacy PAL metadata note, which is a list of these.
    seq:
      - id: key
        -orig-id: key
        type: u4
        doc: A register number.
      - id: value
        -orig-id: value
        type: u4
enums:
  note_types:
    1:
      id: amd_hsa_code_object_version
      -orig-id: NT_AMD_HSA_CODE_OBJECT_VERSION
    2:
      id: amd_hsa_hsail
      -orig-id: NT_AMD_HSA_HSAIL
    3:
      id: amd_hsa_isa_version
      -orig-id: NT_AMD_HSA_ISA_VERSION
    10:
      id: amd_hsa_metadata
      -orig-id: NT_AMD_HSA_METADATA
    11:
      id: amd_hsa_isa_name
      -orig-id: NT_AMD_HSA_ISA_NAME
    12:
      id: amd_pal_metadata
      -orig-id: NT_AMD_PAL_METADATA
    32:
      id: amdgpu_metadata
      -orig-id: NT_AMDGPU_METADATA
