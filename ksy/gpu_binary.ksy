meta:
  id: gpu_binary
  title: Any file that holds AMD GPU code
  license: MIT
  ks-version: '0.11'
  imports:
    - aks2_pack
    - amdgpu_code_object
    - ar_archive
    - device_image
    - hip_fat_binary
    - host_binary
    - kpack_archive
    - offload_binary
doc: |
  Looks at the first bytes and picks the spec that reads `content`. `images` is
  the short way to the GPU code in it, and `members` the way into an archive.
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
      : magic == [0x21, 0x3c, 0x61, 0x72] or magic == [0x21, 0x3c, 0x74, 0x68]
      ? file_kinds::archive
      : magic == [0x4b, 0x50, 0x41, 0x4b] ? file_kinds::kpack
      : magic == [0x41, 0x4b, 0x53, 0x32] ? file_kinds::aks2
      : coff_machine == 0x5a4d or coff_machine == 0x8664
      or coff_machine == 0xaa64 or coff_machine == 0xa641
      or coff_machine == 0xa64e or coff_machine == 0x14c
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
        file_kinds::archive: ar_archive
        file_kinds::kpack: kpack_archive
        file_kinds::aks2: aks2_pack
    if: kind != file_kinds::other
    -webide-parse-mode: eager
  images:
    type: >-
      gpu_image(
      _index == 0 ? parts[0].filled_index : images[_index - 1].next_part_index,
      _index == 0 ? 0 : images[_index - 1].next_group_index,
      _index == 0 ? 0 : images[_index - 1].next_entry_index)
    repeat: until
    repeat-until: _.next_part_index == num_parts
    if: has_images
    doc: |
      Every entry of every bundle, offload binary or pack in the file, in one
      list. A file that is an image by itself has one row.
  members:
    type: gpu_member(_index)
    repeat: expr
    repeat-expr: content.as<ar_archive>.members.size
    if: kind == file_kinds::archive
  has_images:
    value: num_parts != 0 and parts[0].filled_index != num_parts
    -webide-parse-mode: lazy
  num_parts:
    value: >-
      kind == file_kinds::host ? content.as<host_binary>.offload_sections.size
      : kind == file_kinds::archive or _io.size < 20 ? 0 : 1
    -webide-parse-mode: lazy
  parts:
    type: gpu_part(_index)
    repeat: expr
    repeat-expr: num_parts
types:
  gpu_member:
    doc: A member of an archive. The archive in `content` has its header.
    -webide-representation: '{name}'
    params:
      - id: index
        type: s4
    instances:
      name:
        value: _root.content.as<ar_archive>.members[index].name
      has_file:
        value: >-
          _root.content.as<ar_archive>.members[index].has_body
          and not _root.content.as<ar_archive>.members[index].is_table
      file:
        value: _root.content.as<ar_archive>.members[index].body
        if: has_file
        -webide-parse-mode: lazy
      images:
        value: file.images
        if: has_file and file.has_images
        -webide-parse-mode: lazy
  gpu_part:
    doc: |
      An offload section of a host file, or all of another file. It holds groups
      of entries: bundles, offload binaries or a pack.
    -webide-representation: '{kind}'
    params:
      - id: index
        type: s4
    instances:
      is_section:
        value: _root.kind == file_kinds::host
      section:
        value: >-
          _root.content.as<host_binary>.offload_sections[index]
          .as<host_binary::host_section>
        if: is_section
        -webide-parse-mode: lazy
      kind:
        value: >-
          not is_section ? _root.kind
          : not section.has_body ? file_kinds::host
          : section.kind == host_binary::host_section_kinds::fat_binary
          ? file_kinds::bundles
          : section.kind == host_binary::host_section_kinds::offload_binaries
          ? file_kinds::offload_binaries
          : section.kind == host_binary::host_section_kinds::bundle_entry
          ? file_kinds::other : file_kinds::host
        doc: The kind `host` stands for a section that holds no device code.
      bundles:
        value: >-
          (is_section ? section.body.as<hip_fat_binary>
          : _root.content.as<hip_fat_binary>).bundles
          .as<hip_fat_binary::fat_bundle[]>
        if: kind == file_kinds::bundles
        -webide-parse-mode: lazy
      binaries:
        value: >-
          (is_section ? section.body.as<offload_binary>
          : _root.content.as<offload_binary>).binaries
          .as<offload_binary::offload_container[]>
        if: kind == file_kinds::offload_binaries
        -webide-parse-mode: lazy
      whole_file:
        pos: 0
        type: device_image
        if: is_image and not is_section
      is_image:
        value: kind == file_kinds::code_object or kind == file_kinds::other
      image:
        value: 'is_section ? section.body.as<device_image> : whole_file'
        if: is_image
        -webide-parse-mode: lazy
      num_groups:
        value: >-
          kind == file_kinds::bundles ? bundles.size
          : kind == file_kinds::offload_binaries ? binaries.size
          : kind == file_kinds::host
          or (is_image and image.kind == device_image::image_kinds::other)
          ? 0 : 1
      filled_index:
        value: '(num_groups != 0 ? index : next_index).as<s4>'
        doc: This part if it has a group, and otherwise the next that has.
      next_index:
        value: >-
          (index + 1 == _root.num_parts ? _root.num_parts
          : _root.parts[index + 1].filled_index).as<s4>
  gpu_image:
    doc: |
      Holds indexes and no reference to its container, which the Web IDE would
      copy into every row.
    -webide-representation: '{summary}'
    params:
      - id: part_index
        type: s4
      - id: group_index
        type: s4
      - id: entry_index
        type: s4
    instances:
      kernels:
        value: code_object.kernels.as<amdgpu_code_object::amdgpu_kernel[]>
        if: has_code_object
        -webide-parse-mode: lazy
      code_object:
        value: image.code_object
        if: has_code_object
        -webide-parse-mode: lazy
      has_code_object:
        value: >-
          has_image and image.kind == device_image::image_kinds::code_object
        -webide-parse-mode: lazy
      image:
        value: >-
          container == file_kinds::bundles
          ? _root.parts[part_index].bundles[group_index]
          .table.entries[entry_index].body
          : container == file_kinds::offload_binaries
          ? _root.parts[part_index].binaries[group_index]
          .entries[entry_index].image
          : container == file_kinds::kpack ? kpack_image
          : _root.parts[part_index].image
        if: has_image
        -webide-parse-mode: lazy
      kpack_image:
        value: _root.content.as<kpack_archive>.blobs[entry_index].body
        if: container == file_kinds::kpack and has_image
        -webide-parse-mode: lazy
      has_image:
        value: entry_index < num_entries and (not is_entry or len_entry != 0)
      is_entry:
        value: >-
          entry_index < num_entries and (container == file_kinds::bundles
          or container == file_kinds::offload_binaries)
        doc: The row is an entry of a bundle or of an offload binary.
      len_entry:
        value: >-
          (container == file_kinds::bundles
          ? _root.parts[part_index].bundles[group_index]
          .table.entries[entry_index].header.len_body
          : _root.parts[part_index].binaries[group_index]
          .entries[entry_index].len_image).as<s8>
        if: is_entry
      summary:
        value: >-
          (container == file_kinds::bundles ? f"bundle {group_index}: "
          : container == file_kinds::offload_binaries
          ? f"binary {group_index}: " : "")
          + label + (is_entry ? f", {len_entry} bytes" : "")
        doc: For display. Bundles and offload binaries count from 0.
      label:
        value: >-
          is_packed ? (container == file_kinds::aks2 ? "xz" : "zstd")
          + ". To expand it, run: softgpu-ksy extract FILE -o DIR"
          : num_entries == 0 ? "empty"
          : container == file_kinds::bundles
          ? _root.parts[part_index].bundles[group_index]
          .table.entries[entry_index].id
          : container == file_kinds::offload_binaries
          ? _root.parts[part_index].binaries[group_index]
          .entries[entry_index].arch
          : container == file_kinds::kpack ? f"ordinal {entry_index}"
          : _root.parts[part_index].is_section
          ? _root.parts[part_index].section.name : "the whole file"
        doc: For display.
      container:
        value: _root.parts[part_index].kind
      is_packed:
        value: >-
          container == file_kinds::aks2
          or (container == file_kinds::kpack
          and not _root.content.as<kpack_archive>.has_bodies)
          or (container == file_kinds::bundles
          and not _root.parts[part_index].bundles[group_index].has_table)
        doc: |
          The row stands for a whole group in zstd or xz that was not expanded.
          Kaitai Struct expands only zlib by itself.
      num_entries:
        value: >-
          is_packed ? 0
          : container == file_kinds::bundles
          ? _root.parts[part_index].bundles[group_index].table.entries.size
          : container == file_kinds::offload_binaries
          ? _root.parts[part_index].binaries[group_index].entries.size
          : container == file_kinds::kpack
          ? _root.content.as<kpack_archive>.num_bodies : 1
        doc: In this row's group.
      next_entry_index:
        value: 'entry_index + 1 < num_entries ? entry_index + 1 : 0'
      next_group_index:
        value: >-
          next_entry_index != 0 ? group_index
          : (group_index + 1) % _root.parts[part_index].num_groups
      next_part_index:
        value: >-
          next_entry_index != 0 or next_group_index != 0 ? part_index
          : _root.parts[part_index].next_index
enums:
  file_kinds:
    0: other
    1: code_object
    2: host
    3: bundles
    4: offload_binaries
    5: archive
    6: kpack
    7: aks2
