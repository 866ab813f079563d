meta:
  id: amdgpu_notes
  title: Notes of an AMDGPU code object
  license: MIT
  ks-version: '0.11'
  imports:
    - msgpack_value
doc: |
  The content of a note section or segment. Names and bodies are padded to four
  bytes whatever the section's alignment says: V1 objects declare 8 and pad
  to 4. A linker concatenates notes, so there may be several metadata notes.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Note Records
params:
  - id: is_le
    type: bool
seq:
  - id: notes
    type: amdgpu_note
    repeat: eos
types:
  amdgpu_note:
    -webide-representation: '{owner} {kind}'
    seq:
      - id: header
        type: note_header
        valid:
          expr: >-
            _.len_owner <= _io.size - _io.pos
            and _.len_owner_padding <= _io.size - _io.pos - _.len_owner
            and _.len_body
            <= _io.size - _io.pos - _.len_owner - _.len_owner_padding
      - id: owner
        -orig-id: name
        size: header.len_owner
        type: strz
        encoding: UTF-8
      - id: owner_padding
        size: header.len_owner_padding
        doc: Up to a multiple of four bytes.
      - id: body
        -orig-id: desc
        size: header.len_body
        type:
          switch-on: kind
          cases:
            note_types::amd_hsa_code_object_version: code_object_version_note
            note_types::amd_hsa_hsail: hsail_note
            note_types::amd_hsa_isa_version: isa_version_note
            note_types::amd_hsa_metadata: text_note
            note_types::amd_hsa_isa_name: text_note
            note_types::amd_pal_metadata: pal_registers_note
            note_types::amdgpu_metadata: msgpack_value
      - id: body_padding
        size: >-
          header.len_body_padding < _io.size - _io.pos
          ? header.len_body_padding : _io.size - _io.pos
        doc: Up to a multiple of four bytes. The last note may lack it.
    instances:
      kind:
        value: >-
          owner == (header.note_type == 32 ? "AMDGPU" : "AMD")
          ? header.note_type : 0
        enum: note_types
        doc: 0 for a note of another owner, whose types mean other things.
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
    instances:
      len_owner_padding:
        value: (4 - len_owner % 4) % 4
      len_body_padding:
        value: (4 - len_body % 4) % 4
  code_object_version_note:
    -orig-id: amdgpu_hsa_note_code_object_version_s
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    -webide-representation: '{major_version:dec}.{minor_version:dec}'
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
    -webide-representation: >-
      {vendor} {architecture}
      {major_version:dec}.{minor_version:dec}.{stepping:dec}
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
        size-eos: true
        type: strz
        encoding: UTF-8
        doc: |
          Not read by its stated length, because V1 objects count a final NUL
          that they do not store.
  text_note:
    -webide-representation: '{text}'
    seq:
      - id: text
        -orig-id: desc
        size-eos: true
        type: strz
        encoding: UTF-8
        doc: YAML metadata or an ISA name. Clang 14 writes no final NUL.
  pal_registers_note:
    seq:
      - id: registers
        type: pal_register
        repeat: eos
  pal_register:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: One item of the legacy PAL metadata note, which is a list of these.
    -webide-representation: '{key} = {value}'
    seq:
      - id: key
        type: u4
        doc: A register number.
      - id: value
        type: u4
        doc: What the register is set to.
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
