meta:
  id: gpu_binary
  title: Any single file that holds AMD GPU code
  license: MIT
  ks-version: '0.11'
  imports:
    - amdgpu_code_object
    - hip_fat_binary
    - host_binary
    - offload_binary
doc: |
  Looks at the first bytes and picks the spec for a code object, a host file,
  offload bundles or offload binaries. Archives have specs of their own,
  `ar_archive` and `kpack_archive`.
-webide-representation: '{kind}'
instances:
  magic:
    pos: 0
    size: 4
    if: _io.size >= 20
    doc: No file of a known kind is shorter than a COFF header.
  elf_machine:
    -orig-id: e_machine
    pos: 18
    size: 2
    if: _io.size >= 20
    doc: In the file's own byte order.
  coff_machine:
    -orig-id: Machine
    pos: 0
    type: u2le
    if: _io.size >= 20
    doc: A COFF object has no magic; 0x5a4d is the `MZ` of a PE image.
  bigobj_class:
    -orig-id: ClassID
    pos: 12
    size: 4
    if: _io.size >= 20
    doc: Its first bytes, which tell a bigobj from an import library's member.
  kind:
    value: >-
      _io.size < 20 ? file_kinds::other
      : magic == [0x7f, 0x45, 0x4c, 0x46]
      ? (elf_machine == [224, 0] or elf_machine == [0, 224]
      ? file_kinds::code_object : file_kinds::host)
      : magic == [0x5f, 0x5f, 0x43, 0x4c] or magic == [0x43, 0x43, 0x4f, 0x42]
      ? file_kinds::bundles
      : magic == [0x10, 0xff, 0x10, 0xad] ? file_kinds::offload_binaries
      : coff_machine == 0x5a4d or coff_machine == 0x8664
      or coff_machine == 0xaa64 or coff_machine == 0x14c
      or (magic == [0, 0, 0xff, 0xff]
      and bigobj_class == [0xc7, 0xa1, 0xba, 0xd1])
      ? file_kinds::host : file_kinds::other
  content:
    pos: 0
    type:
      switch-on: kind
      cases:
        file_kinds::code_object: amdgpu_code_object
        file_kinds::host: host_binary
        file_kinds::bundles: hip_fat_binary
        file_kinds::offload_binaries: offload_binary
    if: kind != file_kinds::other
    -webide-parse-mode: eager
enums:
  file_kinds:
    0: other
    1: code_object
    2: host
    3: bundles
    4: offload_binaries
