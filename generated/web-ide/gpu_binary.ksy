# Written by `make gen` from the specs in ksy/. Do not edit.
meta:
  id: gpu_binary
  title: Any file that holds AMD GPU code
  license: MIT
  ks-version: '0.11'
doc: |
  The specs of softgpu-ksy in one file, for the Kaitai Web IDE. Upload this
  file, then a binary, and open `images`.
'-webide-representation': '{kind}'
instances:
  magic:
    pos: 0
    size: 4
    if: _io.size >= 20
    doc: No file of a known kind is shorter than a COFF header.
  elf_machine:
    '-orig-id': e_machine
    pos: 18
    size: 2
    if: _io.size >= 20
    doc: In the file's own byte order.
  coff_machine:
    '-orig-id': Machine
    pos: 0
    type: u2le
    if: _io.size >= 20
    doc: A COFF object has no magic; 0x5a4d is the `MZ` of a PE image.
  bigobj_class:
    '-orig-id': ClassID
    pos: 12
    size: 4
    if: _io.size >= 20
    doc: Its first bytes, which tell a bigobj from an import library's member.
  kind:
    value: >-
      _io.size < 20 ? file_kinds::other : magic == [0x7f, 0x45, 0x4c, 0x46] ?
      (elf_machine == [224, 0] or elf_machine == [0, 224] ?
      file_kinds::code_object : file_kinds::host) : magic == [0x5f, 0x5f, 0x43,
      0x4c] or magic == [0x43, 0x43, 0x4f, 0x42] ? file_kinds::bundles : magic
      == [0x10, 0xff, 0x10, 0xad] ? file_kinds::offload_binaries : magic ==
      [0x21, 0x3c, 0x61, 0x72] or magic == [0x21, 0x3c, 0x74, 0x68] ?
      file_kinds::archive : magic == [0x4b, 0x50, 0x41, 0x4b] ?
      file_kinds::kpack : magic == [0x41, 0x4b, 0x53, 0x32] ? file_kinds::aks2 :
      coff_machine == 0x5a4d or coff_machine == 0x8664 or coff_machine == 0xaa64
      or coff_machine == 0xa641 or coff_machine == 0xa64e or coff_machine ==
      0x14c or (magic == [0, 0, 0xff, 0xff] and bigobj_class == [0xc7, 0xa1,
      0xba, 0xd1]) ? file_kinds::host : file_kinds::other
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
    '-webide-parse-mode': eager
  members:
    type: gpu_member(_index)
    repeat: expr
    repeat-expr: content.as<ar_archive>.members.size
    if: kind == file_kinds::archive
  has_images:
    value: num_parts != 0 and parts[0].filled_index != num_parts
    '-webide-parse-mode': lazy
  num_parts:
    value: >-
      kind == file_kinds::host ? content.as<host_binary>.offload_sections.size :
      kind == file_kinds::archive or _io.size < 20 ? 0 : 1
    '-webide-parse-mode': lazy
  parts:
    type: gpu_part(_index)
    repeat: expr
    repeat-expr: num_parts
  unfiltered_images:
    type: >-
      gpu_image( _index == 0 ? parts[0].filled_index : unfiltered_images[_index
      - 1].next_part_index, _index == 0 ? 0 : unfiltered_images[_index -
      1].next_group_index, _index == 0 ? 0 : unfiltered_images[_index -
      1].next_entry_index)
    repeat: until
    repeat-until: _.next_part_index == num_parts
    if: has_images
    doc: |
      Every entry of every bundle, offload binary or pack in the file, in one
      list. A file that is an image by itself has one row.
  images:
    type: >-
      image_row(row_steps[unfiltered_images.size - 1 - (_index == 0 ? 0 :
      images[_index - 1].index + 1)].match_index)
    repeat: expr
    repeat-expr: row_steps.last.num_matches
    if: has_images
    doc: The rows of `unfiltered_images`, without the empty entries for a host.
  row_steps:
    type: >-
      search_step(unfiltered_images.size - 1 - _index, not
      unfiltered_images[unfiltered_images.size - 1 - _index].is_empty_host,
      _index == 0 ? 0 : row_steps[_index - 1].num_matches, _index == 0 ? 0 :
      row_steps[_index - 1].match_index)
    repeat: expr
    repeat-expr: unfiltered_images.size
    if: has_images
types:
  gpu_member:
    doc: A member of an archive. The archive in `content` has its header.
    '-webide-representation': '{name}'
    params:
      - id: index
        type: s4
    instances:
      name:
        value: _parent.as<gpu_binary>.content.as<ar_archive>.members[index].name
      has_file:
        value: >-
          _parent.as<gpu_binary>.content.as<ar_archive>.members[index].has_body
          and not
          _parent.as<gpu_binary>.content.as<ar_archive>.members[index].is_table
      file:
        value: _parent.as<gpu_binary>.content.as<ar_archive>.members[index].body
        if: has_file
        '-webide-parse-mode': lazy
      images:
        value: file.images
        if: has_file and file.has_images
        '-webide-parse-mode': lazy
  gpu_part:
    doc: |
      An offload section of a host file, or all of another file. It holds groups
      of entries: bundles, offload binaries or a pack.
    '-webide-representation': '{kind}'
    params:
      - id: index
        type: s4
    instances:
      is_section:
        value: _parent.as<gpu_binary>.kind == file_kinds::host
      section:
        value: >-
          _parent.as<gpu_binary>.content.as<host_binary>.offload_sections[index]
          .as<host_binary::host_section>
        if: is_section
        '-webide-parse-mode': lazy
      kind:
        value: >-
          not is_section ? _parent.as<gpu_binary>.kind : not section.has_body ?
          file_kinds::host : section.kind ==
          host_binary::host_section_kinds::fat_binary ? file_kinds::bundles :
          section.kind == host_binary::host_section_kinds::offload_binaries ?
          file_kinds::offload_binaries : section.kind ==
          host_binary::host_section_kinds::bundle_entry ? file_kinds::other :
          file_kinds::host
        doc: The kind `host` stands for a section that holds no device code.
      bundles:
        value: >-
          (is_section ? section.body.as<hip_fat_binary> :
          _parent.as<gpu_binary>.content.as<hip_fat_binary>).bundles
          .as<hip_fat_binary::fat_bundle[]>
        if: kind == file_kinds::bundles
        '-webide-parse-mode': lazy
      binaries:
        value: >-
          (is_section ? section.body.as<offload_binary> :
          _parent.as<gpu_binary>.content.as<offload_binary>).binaries
          .as<offload_binary::offload_container[]>
        if: kind == file_kinds::offload_binaries
        '-webide-parse-mode': lazy
      whole_file:
        pos: 0
        type: device_image
        if: is_image and not is_section
      is_image:
        value: kind == file_kinds::code_object or kind == file_kinds::other
      image:
        value: 'is_section ? section.body.as<device_image> : whole_file'
        if: is_image
        '-webide-parse-mode': lazy
      num_groups:
        value: >-
          kind == file_kinds::bundles ? bundles.size : kind ==
          file_kinds::offload_binaries ? binaries.size : kind ==
          file_kinds::host or (is_image and image.kind ==
          device_image::image_kinds::other) ? 0 : 1
      filled_index:
        value: '(num_groups != 0 ? index : next_index).as<s4>'
        doc: This part if it has a group, and otherwise the next that has.
      next_index:
        value: >-
          (index + 1 == _parent.as<gpu_binary>.num_parts ?
          _parent.as<gpu_binary>.num_parts : _parent.as<gpu_binary>.parts[index
          + 1].filled_index).as<s4>
  gpu_image:
    doc: |
      Holds indexes and no reference to its container, which the Web IDE would
      copy into every row.
    '-webide-representation': '{summary}'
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
        '-webide-parse-mode': lazy
      code_object:
        value: image.code_object
        if: has_code_object
        '-webide-parse-mode': lazy
      has_code_object:
        value: has_image and image.kind == device_image::image_kinds::code_object
        '-webide-parse-mode': lazy
      image:
        value: >-
          container == file_kinds::bundles ?
          _parent.as<gpu_binary>.parts[part_index].bundles[group_index]
          .table.entries[entry_index].body : container ==
          file_kinds::offload_binaries ?
          _parent.as<gpu_binary>.parts[part_index].binaries[group_index]
          .entries[entry_index].image : container == file_kinds::kpack ?
          kpack_image : _parent.as<gpu_binary>.parts[part_index].image
        if: has_image
        '-webide-parse-mode': lazy
      kpack_image:
        value: >-
          _parent.as<gpu_binary>.content.as<kpack_archive>.is_zstd ?
          _parent.as<gpu_binary>.content.as<kpack_archive>.frame_list.frames[entry_index].body.image
          :
          _parent.as<gpu_binary>.content.as<kpack_archive>.blobs[entry_index].body
        if: container == file_kinds::kpack and has_image
        '-webide-parse-mode': lazy
      has_image:
        value: entry_index < num_entries and (not is_entry or len_entry != 0)
      is_entry:
        value: >-
          entry_index < num_entries and (container == file_kinds::bundles or
          container == file_kinds::offload_binaries)
        doc: The row is an entry of a bundle or of an offload binary.
      len_entry:
        value: >-
          (container == file_kinds::bundles ?
          _parent.as<gpu_binary>.parts[part_index].bundles[group_index]
          .table.entries[entry_index].header.len_body :
          _parent.as<gpu_binary>.parts[part_index].binaries[group_index]
          .entries[entry_index].len_image).as<s8>
        if: is_entry
      summary:
        value: >-
          (container == file_kinds::bundles ? f"bundle {group_index}: " :
          container == file_kinds::offload_binaries ? f"binary {group_index}: "
          : "") + label + (is_entry ? f", {len_entry} bytes" : "")
        doc: For display. Bundles and offload binaries count from 0.
      label:
        value: >-
          is_packed ? (container == file_kinds::aks2 ? "xz" : "zstd") + ". To
          expand it, run: softgpu-ksy extract FILE -o DIR" : num_entries == 0 ?
          "empty" : container == file_kinds::bundles ?
          _parent.as<gpu_binary>.parts[part_index].bundles[group_index]
          .table.entries[entry_index].id : container ==
          file_kinds::offload_binaries ?
          _parent.as<gpu_binary>.parts[part_index].binaries[group_index]
          .entries[entry_index].arch : container == file_kinds::kpack ?
          f"ordinal {entry_index}" :
          _parent.as<gpu_binary>.parts[part_index].is_section ?
          _parent.as<gpu_binary>.parts[part_index].section.name : "the whole
          file"
        doc: For display.
      container:
        value: _parent.as<gpu_binary>.parts[part_index].kind
      is_packed:
        value: >-
          container == file_kinds::aks2 or (container == file_kinds::kpack and
          not _parent.as<gpu_binary>.content.as<kpack_archive>.has_bodies) or
          (container == file_kinds::bundles and not
          _parent.as<gpu_binary>.parts[part_index].bundles[group_index].has_table)
        doc: |
          The row stands for a whole group in zstd or xz that was not expanded.
          Kaitai Struct expands only zlib by itself.
      num_entries:
        value: >-
          is_packed ? 0 : container == file_kinds::bundles ?
          _parent.as<gpu_binary>.parts[part_index].bundles[group_index].table.entries.size
          : container == file_kinds::offload_binaries ?
          _parent.as<gpu_binary>.parts[part_index].binaries[group_index].entries.size
          : container == file_kinds::kpack ?
          _parent.as<gpu_binary>.content.as<kpack_archive>.num_bodies : 1
        doc: In this row's group.
      next_entry_index:
        value: 'entry_index + 1 < num_entries ? entry_index + 1 : 0'
      next_group_index:
        value: >-
          next_entry_index != 0 ? group_index : (group_index + 1) %
          _parent.as<gpu_binary>.parts[part_index].num_groups
      next_part_index:
        value: >-
          next_entry_index != 0 or next_group_index != 0 ? part_index :
          _parent.as<gpu_binary>.parts[part_index].next_index
      is_empty_host:
        value: not has_image and label.substring(0, 5) == "host-"
  image_row:
    doc: |
      The IDE shows plain values first, then the other instances by name. These
      are named so that `kernels` is the first row to open.
    '-webide-representation': '{label}'
    params:
      - id: index
        type: s4
    instances:
      label:
        value: >-
          _parent.as<gpu_binary>.unfiltered_images[index].summary +
          (_parent.as<gpu_binary>.unfiltered_images[index].is_packed and
          _parent.as<gpu_binary>.unfiltered_images[index].container !=
          file_kinds::aks2 and not (_io.as<ide_stream>.has_zstd == true) ? ", or
          paste zstd.js into the console (docs/guides/look-at-the-bytes.md)" :
          "")
      kernels:
        value: more.kernels
        '-webide-parse-mode': lazy
      more:
        value: _parent.as<gpu_binary>.unfiltered_images[index]
        '-webide-parse-mode': lazy
      raw_bytes:
        io: more.image._io
        pos: 0
        size-eos: true
        if: more.has_image
  ide_stream:
    doc: |
      Never read. A cast costs nothing in JavaScript, so a cast of `_io` to this
      type reaches the flag that zstd.js sets on every stream.
    params:
      - id: has_zstd
        type: bool
  aks2_pack:
    meta:
      endian: le
    doc: >
      The builds of one Triton kernel, for one GPU or several, as AOTriton ships

      them for PyTorch. A header, then one xz stream that expands to a directory
      of

      `aks2_entry` records and the code objects. Kaitai Struct cannot expand xz:

      `softgpu-ksy extract FILE -o DIR` writes the code objects.
    doc-ref: >-
      https://github.com/ROCm/aotriton/blob/d07e9b3783cd241eddf2d8b8101e8dc850626d70/v2src/packed_kernel.cc
    '-webide-representation': '{header}. To expand the xz stream, run: softgpu-ksy extract FILE -o DIR'
    seq:
      - id: header
        type: aks2_header
      - id: data
        size-eos: true
        doc: The xz stream, from its magic on.
    types:
      aks2_header:
        '-orig-id': AKS2_Header
        '-webide-representation': '{num_entries:dec} entries, expands to {uncompressed_size:dec} bytes'
        seq:
          - id: magic
            '-orig-id': magic
            contents: AKS2
          - id: uncompressed_size
            '-orig-id': uncompressed_size
            type: u4
            doc: Of the directory and the code objects together.
          - id: num_entries
            '-orig-id': number_of_kernels
            type: u4
          - id: len_directory
            '-orig-id': directory_size
            type: u4
            doc: The loader refuses a directory that the entries do not fill.
      aks2_entry:
        '-orig-id': AKS2_Metadata
        doc: >
          The expanded stream starts with these. The entry's name follows each
          one,

          in UTF-8 and with no padding.
        seq:
          - id: shared_memory_size
            '-orig-id': shared_memory
            type: u4
            doc: The dynamic LDS, in bytes, that the kernel is launched with.
          - id: num_threads
            '-orig-id': number_of_threads
            type: u4
            doc: In one workgroup.
          - id: ofs_image
            '-orig-id': offset
            type: u4
            doc: Counts from the end of the directory.
          - id: len_image
            '-orig-id': image_size
            type: u4
            doc: 0 for a kernel that failed to compile.
          - id: len_name
            '-orig-id': filename_length
            type: u4
            doc: Includes the NUL that ends the name.
  amd_kernel_code:
    meta:
      endian: le
      bit-endian: le
    doc: >
      The 256-byte `amd_kernel_code_t` in front of a kernel's instructions,
      which a

      symbol of type STT_AMDGPU_HSA_KERNEL points at. Mesa objects have it too.
      The

      kernel descriptor replaced it and kept the place of its register words.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Target/AMDGPU/AMDKernelCodeT.h
    '-webide-representation': >-
      {workitem_vgpr_count:dec} VGPRs, {wavefront_sgpr_count:dec} SGPRs, LDS
      {workgroup_group_segment_byte_size:dec}
    params:
      - id: generation
        type: u1
        doc: As in `amdgpu_kernel_descriptor`.
    seq:
      - id: version_major
        '-orig-id': amd_kernel_code_version_major
        type: u4
      - id: version_minor
        '-orig-id': amd_kernel_code_version_minor
        type: u4
      - id: machine_kind
        '-orig-id': amd_machine_kind
        type: u2
        doc: 1 for AMDGPU.
      - id: machine_version_major
        '-orig-id': amd_machine_version_major
        type: u2
      - id: machine_version_minor
        '-orig-id': amd_machine_version_minor
        type: u2
      - id: machine_version_stepping
        '-orig-id': amd_machine_version_stepping
        type: u2
      - id: kernel_code_entry_byte_offset
        '-orig-id': kernel_code_entry_byte_offset
        type: s8
        doc: From this header to the first instruction.
      - id: kernel_code_prefetch_byte_offset
        '-orig-id': kernel_code_prefetch_byte_offset
        type: s8
      - id: kernel_code_prefetch_byte_size
        '-orig-id': kernel_code_prefetch_byte_size
        type: u8
      - id: reserved1
        '-orig-id': reserved0
        size: 8
      - id: compute_pgm_rsrc1
        '-orig-id': compute_pgm_resource_registers
        size: 4
        type: amdgpu_kernel_descriptor::rsrc1_fields(generation)
      - id: compute_pgm_rsrc2
        '-orig-id': compute_pgm_resource_registers
        size: 4
        type: amdgpu_kernel_descriptor::rsrc2_fields(generation)
      - id: code_properties
        '-orig-id': code_properties
        size: 4
        type: legacy_property_fields
      - id: workitem_private_segment_byte_size
        '-orig-id': workitem_private_segment_byte_size
        type: u4
      - id: workgroup_group_segment_byte_size
        '-orig-id': workgroup_group_segment_byte_size
        type: u4
      - id: gds_segment_byte_size
        '-orig-id': gds_segment_byte_size
        type: u4
      - id: kernarg_segment_byte_size
        '-orig-id': kernarg_segment_byte_size
        type: u8
      - id: workgroup_fbarrier_count
        '-orig-id': workgroup_fbarrier_count
        type: u4
      - id: wavefront_sgpr_count
        '-orig-id': wavefront_sgpr_count
        type: u2
      - id: workitem_vgpr_count
        '-orig-id': workitem_vgpr_count
        type: u2
      - id: debugger_vgpr_first
        '-orig-id': reserved_vgpr_first
        type: u2
      - id: debugger_vgpr_count
        '-orig-id': reserved_vgpr_count
        type: u2
      - id: debugger_sgpr_first
        '-orig-id': reserved_sgpr_first
        type: u2
      - id: debugger_sgpr_count
        '-orig-id': reserved_sgpr_count
        type: u2
      - id: debug_wavefront_private_segment_offset_sgpr
        '-orig-id': debug_wavefront_private_segment_offset_sgpr
        type: u2
      - id: debug_private_segment_buffer_sgpr
        '-orig-id': debug_private_segment_buffer_sgpr
        type: u2
      - id: kernarg_segment_alignment
        '-orig-id': kernarg_segment_alignment
        type: u1
        doc: Base-2 logarithm.
      - id: group_segment_alignment
        '-orig-id': group_segment_alignment
        type: u1
        doc: Base-2 logarithm.
      - id: private_segment_alignment
        '-orig-id': private_segment_alignment
        type: u1
        doc: Base-2 logarithm.
      - id: wavefront_size
        '-orig-id': wavefront_size
        type: u1
        doc: Base-2 logarithm.
      - id: call_convention
        '-orig-id': call_convention
        type: s4
      - id: reserved2
        '-orig-id': reserved3
        size: 12
      - id: runtime_loader_kernel_symbol
        '-orig-id': runtime_loader_kernel_symbol
        size: 8
        doc: Filled in by the loader.
      - id: control_directives
        '-orig-id': control_directives
        size: 128
    types:
      legacy_property_fields:
        '-orig-id': amd_code_property_mask_t
        '-webide-representation': '{this:flags}'
        seq:
          - id: enable_sgpr_private_segment_buffer
            '-orig-id': ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER
            type: b1
          - id: enable_sgpr_dispatch_ptr
            '-orig-id': ENABLE_SGPR_DISPATCH_PTR
            type: b1
          - id: enable_sgpr_queue_ptr
            '-orig-id': ENABLE_SGPR_QUEUE_PTR
            type: b1
          - id: enable_sgpr_kernarg_segment_ptr
            '-orig-id': ENABLE_SGPR_KERNARG_SEGMENT_PTR
            type: b1
          - id: enable_sgpr_dispatch_id
            '-orig-id': ENABLE_SGPR_DISPATCH_ID
            type: b1
          - id: enable_sgpr_flat_scratch_init
            '-orig-id': ENABLE_SGPR_FLAT_SCRATCH_INIT
            type: b1
          - id: enable_sgpr_private_segment_size
            '-orig-id': ENABLE_SGPR_PRIVATE_SEGMENT_SIZE
            type: b1
          - id: enable_sgpr_grid_workgroup_count_x
            '-orig-id': ENABLE_SGPR_GRID_WORKGROUP_COUNT_X
            type: b1
            doc: Pass the number of work-groups along X in a user SGPR.
          - id: enable_sgpr_grid_workgroup_count_y
            '-orig-id': ENABLE_SGPR_GRID_WORKGROUP_COUNT_Y
            type: b1
            doc: Pass the number of work-groups along Y in a user SGPR.
          - id: enable_sgpr_grid_workgroup_count_z
            '-orig-id': ENABLE_SGPR_GRID_WORKGROUP_COUNT_Z
            type: b1
            doc: Pass the number of work-groups along Z in a user SGPR.
          - id: enable_wavefront_size32
            '-orig-id': ENABLE_WAVEFRONT_SIZE32
            type: b1
          - id: reserved1
            '-orig-id': RESERVED1
            type: b5
          - id: enable_ordered_append_gds
            '-orig-id': ENABLE_ORDERED_APPEND_GDS
            type: b1
            doc: Set up ordered append in the global data share.
          - id: private_element_size
            '-orig-id': PRIVATE_ELEMENT_SIZE
            type: b2
            doc: >-
              Scratch is interleaved in elements of 2, 4, 8 or 16 bytes (0 to
              3).
          - id: is_ptr64
            '-orig-id': IS_PTR64
            type: b1
            doc: Global addresses have 64 bits.
          - id: is_dynamic_callstack
            '-orig-id': IS_DYNAMIC_CALLSTACK
            type: b1
            doc: The stack size is not known at compile time.
          - id: is_debug_supported
            '-orig-id': IS_DEBUG_SUPPORTED
            type: b1
            doc: The code was built for a debugger.
          - id: is_xnack_supported
            '-orig-id': IS_XNACK_SUPPORTED
            type: b1
            doc: The code tolerates replay of memory accesses.
          - id: reserved2
            '-orig-id': RESERVED2
            type: b9
  amdgpu_code_object:
    doc: >
      An ELF file that holds the kernels for one AMD GPU target. The header
      names

      the target, notes describe the kernels, and each kernel has a descriptor
      that

      the hardware reads at launch. Start at `flags`, `note_areas` and
      `kernels`.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
      ELF Code Object
    '-webide-representation': '{flags}'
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
        doc: >-
          V1 also reads as 2; only the code object version note tells them
          apart.
      flags:
        '-orig-id': e_flags
        pos: 0
        type: amdgpu_flags(elf.header.flags, is_hsa and elf.abi_version >= 2)
        '-webide-parse-mode': eager
      os_abi:
        '-orig-id': EI_OSABI
        value: elf.os_abi
        enum: os_abis
      note_search:
        type: amdgpu_note_search
      note_areas:
        type: >-
          amdgpu_note_area(note_search.steps[note_search.last_index - (_index ==
          0 ? 0 : note_areas[_index - 1].index + 1)].match_index)
        repeat: expr
        repeat-expr: note_search.num_matches
        doc: |
          The note sections or, in a file without section headers, the note
          segments. A linked file has the same notes in both.
      kernel_search:
        type: amdgpu_kernel_search
      kernels:
        type: >-
          amdgpu_kernel(kernel_search.steps[kernel_search.last_index - (_index
          == 0 ? 0 : kernels[_index - 1].symbol_index + 1)].match_index)
        repeat: expr
        repeat-expr: kernel_search.num_matches
        doc: >
          In symbol table order. A loader finds kernels by their symbols too, so
          the

          list does not depend on the metadata notes.
    types:
      amdgpu_flags:
        doc: >
          V4 and later give each feature two bits. V3, PAL, Mesa and V2 as clang
          14

          writes it give each feature one bit, which is set for both on and any.
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
          Header
        '-webide-representation': '{processor}{features}'
        params:
          - id: word
            type: u4
          - id: is_v4_layout
            type: bool
        instances:
          machine:
            '-orig-id': EF_AMDGPU_MACH
            value: word & 0xff
            doc: The processor; 0 when the header names none.
          xnack:
            '-orig-id': EF_AMDGPU_FEATURE_XNACK_V4
            value: ((word >> 8) & 3).as<s4>
            enum: feature_states
            if: is_v4_layout
          sramecc:
            '-orig-id': EF_AMDGPU_FEATURE_SRAMECC_V4
            value: ((word >> 10) & 3).as<s4>
            enum: feature_states
            if: is_v4_layout
          generic_version:
            '-orig-id': EF_AMDGPU_GENERIC_VERSION
            value: (word >> 24) & 0xff
            if: is_v4_layout
            doc: From V6 on, 1 or more for a generic processor; otherwise 0.
          is_xnack_v3:
            '-orig-id': EF_AMDGPU_FEATURE_XNACK_V3
            value: (word & 0x100) != 0
            if: not is_v4_layout
          is_sramecc_v3:
            '-orig-id': EF_AMDGPU_FEATURE_SRAMECC_V3
            value: (word & 0x200) != 0
            if: not is_v4_layout
          processor:
            '-orig-id': EF_AMDGPU_MACH
            value: machine
            enum: processors
            doc: For a processor newer than this spec, only `machine` is of use.
          features:
            value: >-
              is_v4_layout ? (sramecc == feature_states::enabled ? ":sramecc+" :
              sramecc == feature_states::disabled ? ":sramecc-" : "") + (xnack
              == feature_states::enabled ? ":xnack+" : xnack ==
              feature_states::disabled ? ":xnack-" : "") : (is_xnack_v3 == true
              ? "+xnack" : "") + (is_sramecc_v3 == true ? "+sram-ecc" : "")
            doc: What follows the processor in a target ID of this version.
            doc-ref: >-
              https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
              Target ID
          generation_search:
            type: amdgpu_generation(machine.as<u1>)
          generation:
            value: generation_search.number
            doc: >
              The parameter of `amdgpu_kernel_descriptor`; 0 where the layout is
              not

              known.
      amdgpu_note_search:
        seq:
          - id: steps
            type: >-
              search_step(last_index - _index,
              _parent.as<amdgpu_code_object>.elf.num_sections != 0 ?
              _parent.as<amdgpu_code_object>.elf.sections[last_index -
              _index].kind == elf_object::section_types::note :
              _parent.as<amdgpu_code_object>.elf.segments[last_index -
              _index].kind == elf_object::segment_types::note, _index == 0 ? 0 :
              steps[_index - 1].num_matches, _index == 0 ? 0 : steps[_index -
              1].match_index)
            repeat: expr
            repeat-expr: last_index + 1
        instances:
          last_index:
            value: >-
              (_parent.as<amdgpu_code_object>.elf.num_sections != 0 ?
              _parent.as<amdgpu_code_object>.elf.num_sections :
              _parent.as<amdgpu_code_object>.elf.num_segments) - 1
          num_matches:
            value: 'last_index < 0 ? 0 : steps.last.num_matches'
      amdgpu_note_area:
        '-webide-representation': '{name}'
        params:
          - id: index
            type: s4
            doc: Of the section or the segment.
        instances:
          is_section:
            value: _parent.as<amdgpu_code_object>.elf.num_sections != 0
          name:
            value: >-
              is_section ?
              _parent.as<amdgpu_code_object>.elf.sections[index].name :
              "PT_NOTE"
          body_range:
            type: >-
              checked_range( is_section ?
              _parent.as<amdgpu_code_object>.elf.sections[index].ofs_body :
              _parent.as<amdgpu_code_object>.elf.segments[index].ofs_body,
              is_section ?
              _parent.as<amdgpu_code_object>.elf.sections[index].len_body :
              _parent.as<amdgpu_code_object>.elf.segments[index].len_body, 1,
              _parent.as<amdgpu_code_object>.elf.len_file)
          body:
            pos: body_range.start
            size: body_range.size
            type: amdgpu_notes(_parent.as<amdgpu_code_object>.elf.is_le)
      amdgpu_kernel_search:
        seq:
          - id: symbols
            type: amdgpu_symbol_test(_index)
            repeat: expr
            repeat-expr: last_index + 1
            parent: _parent.as<amdgpu_code_object>
          - id: steps
            type: >-
              search_step(last_index - _index, symbols[last_index -
              _index].is_kernel, _index == 0 ? 0 : steps[_index -
              1].num_matches, _index == 0 ? 0 : steps[_index - 1].match_index)
            repeat: expr
            repeat-expr: last_index + 1
        instances:
          last_index:
            value: _parent.as<amdgpu_code_object>.elf.symbol_search.num_symbols - 1
          num_matches:
            value: 'last_index < 0 ? 0 : steps.last.num_matches'
      amdgpu_symbol_test:
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
          Symbols
        '-webide-representation': '{is_kernel}'
        params:
          - id: index
            type: s4
        instances:
          symbol:
            value: >-
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[index].as<elf_object::elf_symbol>
            '-webide-parse-mode': lazy
          is_kernel:
            value: >-
              symbol.section_index != 0 and (symbol.section_index < 0xff00 or
              symbol.section_index == 0xffff) and (symbol.kind ==
              elf_object::symbol_types::amdgpu_hsa_kernel or (symbol.name.length
              > 3 and symbol.name.substring( symbol.name.length - 3,
              symbol.name.length) == ".kd"))
      amdgpu_kernel:
        '-webide-representation': '{summary}: {name}'
        params:
          - id: symbol_index
            type: s4
        instances:
          symbol:
            value: >-
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[symbol_index]
              .as<elf_object::elf_symbol>
            '-webide-parse-mode': lazy
          is_legacy:
            value: symbol.kind == elf_object::symbol_types::amdgpu_hsa_kernel
            doc: >-
              V1, V2 and Mesa kernels have a `legacy_header` and no
              `descriptor`.
          name:
            value: >-
              is_legacy ? symbol.name : symbol.name.substring(0,
              symbol.name.length - 3)
          place:
            type: 'amdgpu_symbol_place(symbol_index, (is_legacy ? 256 : 64).as<u8>)'
            parent: _parent.as<amdgpu_code_object>
          descriptor:
            pos: place.offset
            size: 64
            type: >-
              amdgpu_kernel_descriptor(_parent.as<amdgpu_code_object>.flags.generation.as<u1>)
            if: not is_legacy
          legacy_header:
            pos: place.offset
            size: 256
            type: >-
              amd_kernel_code(_parent.as<amdgpu_code_object>.flags.generation.as<u1>)
            if: is_legacy
          metadata_steps:
            type: amdgpu_area_search(_index, name)
            repeat: until
            repeat-until: >-
              _.is_found or _.index ==
              _parent.as<amdgpu_code_object>.note_areas.size - 1
            if: _parent.as<amdgpu_code_object>.note_areas.size != 0
            parent: _parent.as<amdgpu_code_object>
          has_metadata:
            value: >-
              _parent.as<amdgpu_code_object>.note_areas.size != 0 and
              metadata_steps.last.is_found
            '-webide-parse-mode': lazy
          metadata:
            value: metadata_steps.last.steps.last.metadata
            if: has_metadata
            '-webide-parse-mode': lazy
            doc: >
              The map in `amdhsa.kernels` whose `.name` is this kernel's, in
              code

              object V3 and later. It has the arguments, and the registers in
              use.
          summary:
            value: >-
              is_legacy ? f"{legacy_header.workitem_vgpr_count} VGPRs, " +
              f"{legacy_header.wavefront_sgpr_count} SGPRs, " + f"LDS
              {legacy_header.workgroup_group_segment_byte_size}" :
              (descriptor.generation == 0 ? "" : descriptor.generation >= 100 ?
              f"{descriptor.vgprs_allocated} VGPRs allocated, " :
              f"{descriptor.vgprs_allocated} VGPRs and " +
              f"{descriptor.sgprs_allocated} SGPRs allocated, ") + f"LDS
              {descriptor.group_segment_fixed_size}"
            doc: For display.
          entry_search:
            type: amdgpu_entry_search(place.section_index, symbol.value + 16)
            if: >-
              not is_legacy and _parent.as<amdgpu_code_object>.elf.num_sections
              != 0 and _parent.as<amdgpu_code_object>.elf.header.kind ==
              elf_object::file_types::rel
            parent: _parent.as<amdgpu_code_object>
          entry_address:
            value: >-
              (is_legacy ? symbol.value.as<s8> +
              legacy_header.kernel_code_entry_byte_offset :
              _parent.as<amdgpu_code_object>.elf.num_sections != 0 and
              _parent.as<amdgpu_code_object>.elf.header.kind ==
              elf_object::file_types::rel and entry_search.is_found ?
              entry_search.entry_address : symbol.value.as<s8> +
              descriptor.kernel_code_entry_byte_offset ).as<s8>
            '-webide-parse-mode': lazy
            doc: >
              Of the first instruction; in a relocatable file, an offset into
              its

              section.
          function_steps:
            type: >-
              search_probe(_index,
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[_index].name
              == name)
            repeat: until
            repeat-until: >-
              _.is_match or _.index ==
              _parent.as<amdgpu_code_object>.elf.symbol_search.num_symbols - 1
          len_code:
            value: >-
              (is_legacy ? symbol.size.as<s8> -
              legacy_header.kernel_code_entry_byte_offset :
              function_steps.last.is_match ?
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[function_steps.last.index]
              .size.as<s8> : 0).as<s8>
            '-webide-parse-mode': lazy
            doc: >
              From the symbol that has the kernel's name. Not above 0 if there
              is no

              such symbol, or it states no size.
          function_place:
            type: >-
              amdgpu_symbol_place(function_steps.last.index,
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[function_steps.last.index].size)
            valid:
              expr: len_code <= _.size.as<s8>
            if: len_code > 0
            parent: _parent.as<amdgpu_code_object>
          code:
            pos: function_place.offset + function_place.size.as<s8> - len_code
            size: len_code
            if: len_code > 0
            doc: The machine code, without the functions that it calls.
      amdgpu_symbol_place:
        doc: Finds the bytes of a symbol in the file.
        '-webide-representation': '{offset}'
        params:
          - id: symbol_index
            type: s4
          - id: size
            type: u8
        seq:
          - id: check
            size: 0
            valid:
              expr: >-
                symbol.section_index != 0xffff or
                (_parent.as<amdgpu_code_object>.elf.symbol_search.has_extended_indexes
                and symbol_index <
                _parent.as<amdgpu_code_object>.elf.symbol_search.extended_indexes.words.size)
            if: _parent.as<amdgpu_code_object>.elf.num_sections != 0
            doc: Fails when an extended section index is missing.
          - id: index_range
            type: >-
              checked_range(section_index.as<u8>, 1, 1,
              _parent.as<amdgpu_code_object>.elf.num_sections.as<u8>)
            valid:
              expr: >-
                _parent.as<amdgpu_code_object>.elf.sections[section_index].has_body
            if: _parent.as<amdgpu_code_object>.elf.num_sections != 0
          - id: range_in_section
            type: >-
              checked_range(symbol.value -
              (_parent.as<amdgpu_code_object>.elf.header.kind ==
              elf_object::file_types::rel ? 0 :
              _parent.as<amdgpu_code_object>.elf.sections[section_index].address),
              size, 1,
              _parent.as<amdgpu_code_object>.elf.sections[section_index].body_range.size)
            if: _parent.as<amdgpu_code_object>.elf.num_sections != 0
          - id: range_in_segment
            type: checked_range(0, size, 1, symbol.address_search.len_rest)
            if: _parent.as<amdgpu_code_object>.elf.num_sections == 0
        instances:
          symbol:
            value: >-
              _parent.as<amdgpu_code_object>.elf.symbol_table.symbols[symbol_index]
              .as<elf_object::elf_symbol>
            '-webide-parse-mode': lazy
          section_index:
            value: >-
              (symbol.section_index == 0xffff and
              _parent.as<amdgpu_code_object>.elf.num_sections != 0 ?
              _parent.as<amdgpu_code_object>.elf.symbol_search.extended_indexes.words[symbol_index].value
              : symbol.section_index).as<s4>
          offset:
            value: >-
              (_parent.as<amdgpu_code_object>.elf.num_sections != 0 ?
              _parent.as<amdgpu_code_object>.elf.sections[section_index].body_range.start
              + range_in_section.start : symbol.address_search.offset).as<s8>
      amdgpu_entry_search:
        doc: >
          Finds the relocation that fills in a descriptor's entry offset. The
          offset

          counts from the descriptor and the field is 16 bytes into it, so the

          addend is 16 more than the entry.
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
          Relocation Records
        params:
          - id: section_index
            type: s4
          - id: place
            type: u8
        seq:
          - id: section_steps
            type: >-
              search_probe(_index,
              _parent.as<amdgpu_code_object>.elf.sections[_index].kind ==
              elf_object::section_types::rela and
              _parent.as<amdgpu_code_object>.elf.sections[_index].info ==
              section_index and
              _parent.as<amdgpu_code_object>.elf.sections[_index].has_body)
            repeat: until
            repeat-until: >-
              _.is_match or _.index ==
              _parent.as<amdgpu_code_object>.elf.num_sections - 1
          - id: steps
            type: >-
              search_probe(_index, table.relocations[_index].place == place and
              table.relocations[_index].relocation_type ==
              relocation_types::rel64.to_i)
            repeat: until
            repeat-until: _.is_match or _.index == table.relocations.size - 1
            if: section_steps.last.is_match
          - id: symbol_range
            type: >-
              checked_range(table.relocations[steps.last.index].symbol_index.as<u8>,
              1, 1,
              _parent.as<amdgpu_code_object>.elf.symbol_search.num_symbols.as<u8>)
            if: is_found
        instances:
          table:
            value: >-
              _parent.as<amdgpu_code_object>.elf.sections[section_steps.last.index]
              .body.as<elf_object::elf_relocation_table>
            if: section_steps.last.is_match
            '-webide-parse-mode': lazy
          is_found:
            value: section_steps.last.is_match and steps.last.is_match
          entry_address:
            value: >-
              (_parent.as<amdgpu_code_object>.elf.symbol_table.symbols[symbol_range.offset.as<s4>]
              .value.as<s8> + table.relocations[steps.last.index].addend - 16
              ).as<s8>
            if: is_found
      amdgpu_area_search:
        doc: Looks for a kernel's metadata in each note of one area.
        '-webide-representation': 'area {index:dec}: {is_found}'
        params:
          - id: index
            type: s4
          - id: name
            type: str
        seq:
          - id: steps
            type: >-
              amdgpu_metadata_search(_index, name,
              _parent.as<amdgpu_code_object>.note_areas[index].body.notes[_index])
            repeat: until
            repeat-until: _.is_found or _.index == num_notes - 1
            if: num_notes != 0
            parent: _parent.as<amdgpu_code_object>
        instances:
          num_notes:
            value: _parent.as<amdgpu_code_object>.note_areas[index].body.notes.size
          is_found:
            value: num_notes != 0 and steps.last.is_found
      amdgpu_metadata_search:
        doc: Looks for a kernel's metadata in one note.
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
          Code Object V3 Metadata
        '-webide-representation': 'note {index:dec}: {is_found}'
        params:
          - id: index
            type: s4
          - id: name
            type: str
          - id: note
            type: amdgpu_notes::amdgpu_note
        seq:
          - id: key_steps
            type: >-
              search_probe(_index, map.entries[_index].key.label ==
              "amdhsa.kernels" and map.entries[_index].value.kind ==
              msgpack_value::kinds::array and map.entries[_index].value.count !=
              0)
            repeat: until
            repeat-until: _.is_match or _.index == map.count - 1
            if: has_keys
          - id: kernel_steps
            type: search_probe(_index, kernel_list.items[_index].name == name)
            repeat: until
            repeat-until: _.is_match or _.index == kernel_list.count - 1
            if: has_kernels
        instances:
          map:
            value: note.body.as<msgpack_value>
            if: note.kind == amdgpu_notes::note_types::amdgpu_metadata
          has_keys:
            value: >-
              note.kind == amdgpu_notes::note_types::amdgpu_metadata and
              map.kind == msgpack_value::kinds::map and map.count != 0
          has_kernels:
            value: has_keys and key_steps.last.is_match
          kernel_list:
            value: map.entries[key_steps.last.index].value
            if: has_kernels
          is_found:
            value: has_kernels and kernel_steps.last.is_match
          metadata:
            value: kernel_list.items[kernel_steps.last.index]
            if: is_found
    enums:
      os_abis:
        '0':
          id: no_os
          '-orig-id': ELFOSABI_NONE
        '64':
          id: hsa
          '-orig-id': ELFOSABI_AMDGPU_HSA
        '65':
          id: pal
          '-orig-id': ELFOSABI_AMDGPU_PAL
        '66':
          id: mesa3d
          '-orig-id': ELFOSABI_AMDGPU_MESA3D
      feature_states:
        '0':
          id: unsupported
          '-orig-id':
            - EF_AMDGPU_FEATURE_SRAMECC_UNSUPPORTED_V4
            - EF_AMDGPU_FEATURE_XNACK_UNSUPPORTED_V4
        '1':
          id: either
          '-orig-id':
            - EF_AMDGPU_FEATURE_SRAMECC_ANY_V4
            - EF_AMDGPU_FEATURE_XNACK_ANY_V4
        '2':
          id: disabled
          '-orig-id':
            - EF_AMDGPU_FEATURE_SRAMECC_OFF_V4
            - EF_AMDGPU_FEATURE_XNACK_OFF_V4
        '3':
          id: enabled
          '-orig-id':
            - EF_AMDGPU_FEATURE_SRAMECC_ON_V4
            - EF_AMDGPU_FEATURE_XNACK_ON_V4
      processors:
        '0':
          id: no_processor
          '-orig-id': EF_AMDGPU_MACH_NONE
        '1':
          id: r600
          '-orig-id': EF_AMDGPU_MACH_R600_R600
        '2':
          id: r630
          '-orig-id': EF_AMDGPU_MACH_R600_R630
        '3':
          id: rs880
          '-orig-id': EF_AMDGPU_MACH_R600_RS880
        '4':
          id: rv670
          '-orig-id': EF_AMDGPU_MACH_R600_RV670
        '5':
          id: rv710
          '-orig-id': EF_AMDGPU_MACH_R600_RV710
        '6':
          id: rv730
          '-orig-id': EF_AMDGPU_MACH_R600_RV730
        '7':
          id: rv770
          '-orig-id': EF_AMDGPU_MACH_R600_RV770
        '8':
          id: cedar
          '-orig-id': EF_AMDGPU_MACH_R600_CEDAR
        '9':
          id: cypress
          '-orig-id': EF_AMDGPU_MACH_R600_CYPRESS
        '10':
          id: juniper
          '-orig-id': EF_AMDGPU_MACH_R600_JUNIPER
        '11':
          id: redwood
          '-orig-id': EF_AMDGPU_MACH_R600_REDWOOD
        '12':
          id: sumo
          '-orig-id': EF_AMDGPU_MACH_R600_SUMO
        '13':
          id: barts
          '-orig-id': EF_AMDGPU_MACH_R600_BARTS
        '14':
          id: caicos
          '-orig-id': EF_AMDGPU_MACH_R600_CAICOS
        '15':
          id: cayman
          '-orig-id': EF_AMDGPU_MACH_R600_CAYMAN
        '16':
          id: turks
          '-orig-id': EF_AMDGPU_MACH_R600_TURKS
        '32':
          id: gfx600
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX600
        '33':
          id: gfx601
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX601
        '34':
          id: gfx700
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX700
        '35':
          id: gfx701
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX701
        '36':
          id: gfx702
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX702
        '37':
          id: gfx703
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX703
        '38':
          id: gfx704
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX704
        '40':
          id: gfx801
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX801
        '41':
          id: gfx802
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX802
        '42':
          id: gfx803
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX803
        '43':
          id: gfx810
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX810
        '44':
          id: gfx900
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX900
        '45':
          id: gfx902
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX902
        '46':
          id: gfx904
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX904
        '47':
          id: gfx906
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX906
        '48':
          id: gfx908
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX908
        '49':
          id: gfx909
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX909
        '50':
          id: gfx90c
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX90C
        '51':
          id: gfx1010
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1010
        '52':
          id: gfx1011
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1011
        '53':
          id: gfx1012
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1012
        '54':
          id: gfx1030
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1030
        '55':
          id: gfx1031
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1031
        '56':
          id: gfx1032
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1032
        '57':
          id: gfx1033
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1033
        '58':
          id: gfx602
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX602
        '59':
          id: gfx705
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX705
        '60':
          id: gfx805
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX805
        '61':
          id: gfx1035
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1035
        '62':
          id: gfx1034
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1034
        '63':
          id: gfx90a
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX90A
        '64':
          id: gfx940
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX940
        '65':
          id: gfx1100
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1100
        '66':
          id: gfx1013
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1013
        '67':
          id: gfx1150
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1150
        '68':
          id: gfx1103
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1103
        '69':
          id: gfx1036
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1036
        '70':
          id: gfx1101
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1101
        '71':
          id: gfx1102
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1102
        '72':
          id: gfx1200
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1200
        '73':
          id: gfx1250
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1250
        '74':
          id: gfx1151
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1151
        '75':
          id: gfx941
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX941
        '76':
          id: gfx942
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX942
        '78':
          id: gfx1201
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1201
        '79':
          id: gfx950
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX950
        '80':
          id: gfx1310
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1310
        '81':
          id: gfx9_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX9_GENERIC
        '82':
          id: gfx10_1_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX10_1_GENERIC
        '83':
          id: gfx10_3_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX10_3_GENERIC
        '84':
          id: gfx11_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC
        '85':
          id: gfx1152
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1152
        '87':
          id: gfx1154
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1154
        '88':
          id: gfx1153
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1153
        '89':
          id: gfx12_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX12_GENERIC
        '90':
          id: gfx1251
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1251
        '91':
          id: gfx12_5_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX12_5_GENERIC
        '92':
          id: gfx1172
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1172
        '93':
          id: gfx1170
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1170
        '94':
          id: gfx1171
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX1171
        '95':
          id: gfx9_4_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC
        '98':
          id: gfx11_7_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX11_7_GENERIC
        '99':
          id: gfx13_generic
          '-orig-id': EF_AMDGPU_MACH_AMDGCN_GFX13_GENERIC
      relocation_types:
        '0':
          id: no_relocation
          '-orig-id': R_AMDGPU_NONE
        '1':
          id: abs32_lo
          '-orig-id': R_AMDGPU_ABS32_LO
        '2':
          id: abs32_hi
          '-orig-id': R_AMDGPU_ABS32_HI
        '3':
          id: abs64
          '-orig-id': R_AMDGPU_ABS64
        '4':
          id: rel32
          '-orig-id': R_AMDGPU_REL32
        '5':
          id: rel64
          '-orig-id': R_AMDGPU_REL64
        '6':
          id: abs32
          '-orig-id': R_AMDGPU_ABS32
        '7':
          id: gotpcrel
          '-orig-id': R_AMDGPU_GOTPCREL
        '8':
          id: gotpcrel32_lo
          '-orig-id': R_AMDGPU_GOTPCREL32_LO
        '9':
          id: gotpcrel32_hi
          '-orig-id': R_AMDGPU_GOTPCREL32_HI
        '10':
          id: rel32_lo
          '-orig-id': R_AMDGPU_REL32_LO
        '11':
          id: rel32_hi
          '-orig-id': R_AMDGPU_REL32_HI
        '13':
          id: relative64
          '-orig-id': R_AMDGPU_RELATIVE64
        '14':
          id: rel16
          '-orig-id': R_AMDGPU_REL16
  amdgpu_generation:
    doc: |
      Reads nothing. Maps the processor in an ELF header to the parameter of
      `amdgpu_kernel_descriptor`. Processors are numbered in the order in which
      LLVM learned of them, so it takes a table.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
      Header
    '-webide-representation': '{number:dec}'
    params:
      - id: machine
        '-orig-id': EF_AMDGPU_MACH
        type: u1
    instances:
      numbers:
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
  amdgpu_kernel_descriptor:
    meta:
      endian: le
      bit-endian: le
    doc: >
      The 64 bytes that the command processor reads to launch a kernel, in code

      object V3 and later. The symbol `NAME.kd` points at them. The register
      words

      are in the sequence as integers, and in the instances as bit fields.
    doc-ref:
      - >-
        https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
        Kernel Descriptor
      - >-
        https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Support/AMDHSAKernelDescriptor.h
    '-webide-representation': >-
      LDS {group_segment_fixed_size:dec}, scratch
      {private_segment_fixed_size:dec}, arguments {kernarg_size:dec}
    params:
      - id: generation
        type: u1
        doc: >
          Selects the bit fields: 60, 70, 80 and 90 for gfx6 to gfx9; 91 for
          gfx90a,

          gfx94x and gfx950; 100, 110 and 120 for gfx10, gfx11 and gfx120x; 125
          for

          gfx125x; 130 for gfx13. With 0, only the fields that all generations
          share

          are named.


          The Web IDE passes no value to a spec that is opened by itself.
          Conditions

          say `not (generation >= N)` so that this reads as 0 does.
    seq:
      - id: group_segment_fixed_size
        '-orig-id': group_segment_fixed_size
        type: u4
        doc: Bytes of LDS for each work-group, without dynamic LDS.
      - id: private_segment_fixed_size
        '-orig-id': private_segment_fixed_size
        type: u4
        doc: Bytes of scratch for each work-item, without a dynamic stack.
      - id: kernarg_size
        '-orig-id': kernarg_size
        type: u4
        doc: Bytes of kernel arguments; 0 means unspecified.
      - id: reserved1
        '-orig-id': reserved0
        size: 4
      - id: kernel_code_entry_byte_offset
        '-orig-id': kernel_code_entry_byte_offset
        type: s8
        doc: |
          From the descriptor to the first instruction; may be negative. In a
          relocatable file it is 0, and an R_AMDGPU_REL64 relocation gives the
          entry.
      - id: reserved2
        '-orig-id': reserved1
        size: 20
      - id: rsrc3_word
        '-orig-id': compute_pgm_rsrc3
        type: u4
      - id: rsrc1_word
        '-orig-id': compute_pgm_rsrc1
        type: u4
      - id: rsrc2_word
        '-orig-id': compute_pgm_rsrc2
        type: u4
      - id: properties_word
        '-orig-id': kernel_code_properties
        type: u2
      - id: preload_word
        '-orig-id': kernarg_preload
        type: u2
      - id: reserved3
        '-orig-id': reserved3
        size: 4
    instances:
      compute_pgm_rsrc3:
        '-orig-id': compute_pgm_rsrc3
        pos: 44
        type: rsrc3_fields(generation)
      compute_pgm_rsrc1:
        '-orig-id': compute_pgm_rsrc1
        pos: 48
        type: rsrc1_fields(generation)
      compute_pgm_rsrc2:
        '-orig-id': compute_pgm_rsrc2
        pos: 52
        type: rsrc2_fields(generation)
      kernel_code_properties:
        '-orig-id': kernel_code_properties
        pos: 56
        type: property_fields
      kernarg_preload:
        '-orig-id': kernarg_preload
        pos: 58
        type: preload_fields
      vgprs_allocated:
        value: >-
          (compute_pgm_rsrc1.granulated_workitem_vgpr_count.as<s4> + 1) *
          (generation == 125 ? 16 : generation == 91 or is_wave32 ? 8 :
          4).as<s4>
        if: generation >= 60
        doc: For each work-item, with AGPRs where they share the register file.
      sgprs_allocated:
        value: (compute_pgm_rsrc1.granulated_wavefront_sgpr_count.as<s4> + 1) * 8
        if: generation >= 60 and generation < 100
        doc: For each wave. From gfx10 on, every wave gets all of them.
      is_wave32:
        value: generation >= 100 and kernel_code_properties.enable_wavefront_size32
    types:
      rsrc1_fields:
        params:
          - id: generation
            type: u1
        seq:
          - id: granulated_workitem_vgpr_count
            '-orig-id': GRANULATED_WORKITEM_VGPR_COUNT
            type: b6
            doc: |
              VGPR blocks less one. A block is 16 VGPRs on gfx125x; 8 on gfx90a,
              gfx94x and gfx950, and in wave32 on gfx10 to gfx13; otherwise 4.
          - id: granulated_wavefront_sgpr_count
            '-orig-id': GRANULATED_WAVEFRONT_SGPR_COUNT
            type: b4
            doc: >
              Blocks of 8 SGPRs, less one. From gfx10 on it has no meaning,
              though

              LLVM before 22 sets it.
          - id: priority
            '-orig-id': PRIORITY
            type: b2
            doc: Wave priority at start; the command processor fills it in.
          - id: float_round_mode_32
            '-orig-id': FLOAT_ROUND_MODE_32
            type: b2
            enum: float_round_modes
            doc: Initial rounding of 32-bit floats.
          - id: float_round_mode_16_64
            '-orig-id': FLOAT_ROUND_MODE_16_64
            type: b2
            enum: float_round_modes
            doc: Initial rounding of 16-bit and 64-bit floats.
          - id: float_denorm_mode_32
            '-orig-id': FLOAT_DENORM_MODE_32
            type: b2
            enum: float_denorm_modes
            doc: Initial denormal handling of 32-bit floats.
          - id: float_denorm_mode_16_64
            '-orig-id': FLOAT_DENORM_MODE_16_64
            type: b2
            enum: float_denorm_modes
            doc: Initial denormal handling of 16-bit and 64-bit floats.
          - id: priv
            '-orig-id': PRIV
            type: b1
            doc: Start in trap handler mode; the command processor fills it in.
          - id: enable_dx10_clamp
            '-orig-id': ENABLE_DX10_CLAMP
            type: b1
            if: generation >= 60 and generation < 120
            doc: Clamp NaN to zero.
          - id: enable_wg_rr_en
            '-orig-id': ENABLE_WG_RR_EN
            type: b1
            if: generation >= 120
            doc: Schedule waves round-robin instead of oldest first.
          - id: reserved1
            type: b1
            if: not (generation >= 60)
          - id: debug_mode
            '-orig-id': DEBUG_MODE
            type: b1
            doc: Start in single-step mode; the command processor fills it in.
          - id: enable_ieee_mode
            '-orig-id': ENABLE_IEEE_MODE
            type: b1
            if: generation >= 60 and generation < 120
            doc: Quiet and propagate signalling NaNs.
          - id: disable_perf
            '-orig-id': DISABLE_PERF
            type: b1
            if: generation >= 120
            doc: Named in LLVM's header; its guide says only that it must be 0.
          - id: reserved2
            type: b1
            if: not (generation >= 60)
          - id: bulky
            '-orig-id': BULKY
            type: b1
            doc: Allow one work-group for each compute unit.
          - id: cdbg_user
            '-orig-id': CDBG_USER
            type: b1
            doc: A flag for debuggers; the command processor fills it in.
          - id: fp16_ovfl
            '-orig-id': FP16_OVFL
            type: b1
            if: generation >= 90
            doc: Clamp overflowing 16-bit floats to the largest finite value.
          - id: reserved3
            '-orig-id': RESERVED0
            type: b1
            if: not (generation >= 90)
          - id: flat_scratch_is_nv
            '-orig-id': FLAT_SCRATCH_IS_NV
            type: b1
            if: generation == 125
            doc: Treat flat accesses to scratch as non-volatile.
          - id: reserved4
            '-orig-id': RESERVED1
            type: b1
            if: generation != 125
          - id: reserved5
            '-orig-id': RESERVED2
            type: b1
          - id: wgp_mode
            '-orig-id': WGP_MODE
            type: b1
            if: generation >= 100
            doc: >
              Run a work-group on a work-group processor, not on one compute
              unit.
          - id: mem_ordered
            '-orig-id': MEM_ORDERED
            type: b1
            if: generation >= 100
            doc: Report memory loads and samples as complete in order.
          - id: fwd_progress
            '-orig-id': FWD_PROGRESS
            type: b1
            if: generation >= 100
            doc: Schedule so that every wave makes progress.
          - id: reserved6
            '-orig-id': RESERVED3
            type: b3
            if: not (generation >= 100)
      rsrc2_fields:
        params:
          - id: generation
            type: u1
        seq:
          - id: enable_private_segment
            '-orig-id': ENABLE_PRIVATE_SEGMENT
            type: b1
            doc: Set up scratch for the kernel.
          - id: user_sgpr_count_low
            '-orig-id': USER_SGPR_COUNT
            type: b5
            doc: See `user_sgpr_count`.
          - id: user_sgpr_count_high
            '-orig-id': USER_SGPR_COUNT
            type: b1
            if: generation >= 125
            doc: See `user_sgpr_count`.
          - id: enable_trap_handler
            '-orig-id': ENABLE_TRAP_HANDLER
            type: b1
            if: generation >= 60 and generation < 120
            doc: A trap handler is present; the command processor fills it in.
          - id: enable_dynamic_vgpr
            '-orig-id': ENABLE_DYNAMIC_VGPR
            type: b1
            if: generation == 120
            doc: Waves allocate VGPRs while they run.
          - id: reserved1
            type: b1
            if: not (generation >= 60)
          - id: enable_sgpr_workgroup_id_x
            '-orig-id': ENABLE_SGPR_WORKGROUP_ID_X
            type: b1
            doc: Pass the work-group's X index in an SGPR.
          - id: enable_sgpr_workgroup_id_y
            '-orig-id': ENABLE_SGPR_WORKGROUP_ID_Y
            type: b1
            doc: Pass the work-group's Y index in an SGPR.
          - id: enable_sgpr_workgroup_id_z
            '-orig-id': ENABLE_SGPR_WORKGROUP_ID_Z
            type: b1
            doc: Pass the work-group's Z index in an SGPR.
          - id: enable_sgpr_workgroup_info
            '-orig-id': ENABLE_SGPR_WORKGROUP_INFO
            type: b1
            doc: Pass facts about the work-group in an SGPR.
          - id: enable_vgpr_workitem_id
            '-orig-id': ENABLE_VGPR_WORKITEM_ID
            type: b2
            enum: workitem_ids
            doc: Which work-item indexes arrive in VGPRs.
          - id: enable_exception_address_watch
            '-orig-id': ENABLE_EXCEPTION_ADDRESS_WATCH
            type: b1
            doc: Trap on a watched address; the command processor fills it in.
          - id: enable_exception_memory
            '-orig-id': ENABLE_EXCEPTION_MEMORY
            type: b1
            doc: Trap on a memory violation; the command processor fills it in.
          - id: granulated_lds_size
            '-orig-id': GRANULATED_LDS_SIZE
            type: b9
            doc: >
              0 in files; the command processor takes it from the dispatch
              packet.
          - id: enable_exception_ieee_754_fp_invalid_operation
            '-orig-id': ENABLE_EXCEPTION_IEEE_754_FP_INVALID_OPERATION
            type: b1
            doc: Trap on an invalid floating-point operation.
          - id: enable_exception_fp_denormal_source
            '-orig-id': ENABLE_EXCEPTION_FP_DENORMAL_SOURCE
            type: b1
            doc: Trap on a denormal operand.
          - id: enable_exception_ieee_754_fp_division_by_zero
            '-orig-id': ENABLE_EXCEPTION_IEEE_754_FP_DIVISION_BY_ZERO
            type: b1
            doc: Trap on floating-point division by zero.
          - id: enable_exception_ieee_754_fp_overflow
            '-orig-id': ENABLE_EXCEPTION_IEEE_754_FP_OVERFLOW
            type: b1
            doc: Trap on floating-point overflow.
          - id: enable_exception_ieee_754_fp_underflow
            '-orig-id': ENABLE_EXCEPTION_IEEE_754_FP_UNDERFLOW
            type: b1
            doc: Trap on floating-point underflow.
          - id: enable_exception_ieee_754_fp_inexact
            '-orig-id': ENABLE_EXCEPTION_IEEE_754_FP_INEXACT
            type: b1
            doc: Trap on an inexact floating-point result.
          - id: enable_exception_int_divide_by_zero
            '-orig-id': ENABLE_EXCEPTION_INT_DIVIDE_BY_ZERO
            type: b1
            doc: Trap on integer division by zero.
          - id: reserved2
            '-orig-id': RESERVED0
            type: b1
        instances:
          user_sgpr_count:
            '-orig-id': USER_SGPR_COUNT
            value: >-
              user_sgpr_count_low.as<s4> + (generation >= 125 and
              user_sgpr_count_high == true ? 32 : 0) .as<s4>
            doc: SGPRs that the command processor fills before the kernel starts.
      rsrc3_fields:
        params:
          - id: generation
            type: u1
        seq:
          - id: shared_vgpr_count
            '-orig-id': SHARED_VGPR_COUNT
            type: b4
            if: generation == 100 or generation == 110
            doc: Blocks of 8 VGPRs that the halves of a wave64 share.
          - id: reserved4
            '-orig-id': RESERVED0
            type: b4
            if: generation >= 120
          - id: inst_pref_size_low
            '-orig-id': INST_PREF_SIZE
            type: b6
            if: generation >= 110
            doc: See `inst_pref_size`.
          - id: inst_pref_size_high
            '-orig-id': INST_PREF_SIZE
            type: b2
            if: generation >= 120
            doc: See `inst_pref_size`.
          - id: reserved1
            type: b32
            if: not (generation >= 91)
          - id: accum_offset
            '-orig-id': ACCUM_OFFSET
            type: b6
            if: generation == 91
            doc: The first AGPR in the unified register file is (value + 1) * 4.
          - id: reserved2
            '-orig-id': RESERVED0
            type: b10
            if: generation == 91
          - id: tg_split
            '-orig-id': TG_SPLIT
            type: b1
            if: generation == 91
            doc: The waves of a work-group may run on different compute units.
          - id: reserved3
            '-orig-id': RESERVED1
            type: b15
            if: generation == 91
          - id: reserved5
            '-orig-id': RESERVED1
            type: b8
            if: generation == 100
          - id: trap_on_start
            '-orig-id': TRAP_ON_START
            type: b1
            if: generation == 110
            doc: Enter the trap handler when a wave starts.
          - id: trap_on_end
            '-orig-id': TRAP_ON_END
            type: b1
            if: generation == 110
            doc: Enter the trap handler when a wave ends.
          - id: reserved6
            '-orig-id': RESERVED2
            type: b1
            if: generation >= 100
          - id: glg_en
            '-orig-id': GLG_EN
            type: b1
            if: generation >= 120
            doc: Turn on the group launch guarantee.
          - id: reserved7
            '-orig-id': RESERVED3
            type: b1
            if: generation == 100 or generation == 110
          - id: reserved8
            '-orig-id': RESERVED4
            type: b8
            if: generation >= 100 and generation < 125
          - id: named_bar_cnt
            '-orig-id': NAMED_BAR_CNT
            type: b3
            if: generation >= 125
            doc: Named barriers for each work-group, in blocks of 4.
          - id: enable_dynamic_vgpr
            '-orig-id': ENABLE_DYNAMIC_VGPR
            type: b1
            if: generation == 125
            doc: Waves allocate VGPRs while they run.
          - id: tcp_split
            '-orig-id': TCP_SPLIT
            type: b3
            if: generation == 125
            doc: |
              How 448 KiB are split between LDS and the vector cache: 0 for no
              preference, otherwise (value - 1) * 64 KiB of LDS.
          - id: enable_didt_throttle
            '-orig-id': ENABLE_DIDT_THROTTLE
            type: b1
            if: generation == 125
            doc: Turn on DIDT throttling for all compute pipes.
          - id: reserved11
            type: b5
            if: generation > 125
          - id: reserved9
            '-orig-id': RESERVED5
            type: b9
            if: generation >= 100
          - id: reserved10
            '-orig-id': RESERVED6
            type: b1
            if: generation == 100
          - id: image_op
            '-orig-id': IMAGE_OP
            type: b1
            if: generation >= 110
            doc: The kernel uses image instructions.
        instances:
          inst_pref_size:
            '-orig-id': INST_PREF_SIZE
            value: >-
              inst_pref_size_low.as<s4> + (generation >= 120 ?
              inst_pref_size_high.as<s4> : 0) * 64
            if: generation >= 110
            doc: Code to prefetch at the entry, in units of 128 bytes.
      property_fields:
        '-webide-representation': '{this:flags}'
        seq:
          - id: enable_sgpr_private_segment_buffer
            '-orig-id': ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER
            type: b1
            doc: Pass the scratch buffer descriptor in 4 user SGPRs.
          - id: enable_sgpr_dispatch_ptr
            '-orig-id': ENABLE_SGPR_DISPATCH_PTR
            type: b1
            doc: Pass the dispatch packet's address in 2 user SGPRs.
          - id: enable_sgpr_queue_ptr
            '-orig-id': ENABLE_SGPR_QUEUE_PTR
            type: b1
            doc: Pass the queue's address in 2 user SGPRs.
          - id: enable_sgpr_kernarg_segment_ptr
            '-orig-id': ENABLE_SGPR_KERNARG_SEGMENT_PTR
            type: b1
            doc: Pass the arguments' address in 2 user SGPRs.
          - id: enable_sgpr_dispatch_id
            '-orig-id': ENABLE_SGPR_DISPATCH_ID
            type: b1
            doc: Pass the dispatch ID in 2 user SGPRs.
          - id: enable_sgpr_flat_scratch_init
            '-orig-id': ENABLE_SGPR_FLAT_SCRATCH_INIT
            type: b1
            doc: Pass the flat scratch base in 2 user SGPRs.
          - id: enable_sgpr_private_segment_size
            '-orig-id': ENABLE_SGPR_PRIVATE_SEGMENT_SIZE
            type: b1
            doc: Pass the scratch size in 1 user SGPR.
          - id: reserved1
            '-orig-id': RESERVED0
            type: b3
          - id: enable_wavefront_size32
            '-orig-id': ENABLE_WAVEFRONT_SIZE32
            type: b1
            doc: Waves have 32 lanes, not 64. Always clear before gfx10.
          - id: uses_dynamic_stack
            '-orig-id': USES_DYNAMIC_STACK
            type: b1
            doc: The stack size is not known at compile time.
          - id: reserved2
            '-orig-id': RESERVED1
            type: b4
      preload_fields:
        '-webide-representation': '{length:dec} dwords from {offset:dec}'
        seq:
          - id: length
            '-orig-id': KERNARG_PRELOAD_SPEC_LENGTH
            type: b7
            doc: Dwords of arguments that are loaded into user SGPRs.
          - id: offset
            '-orig-id': KERNARG_PRELOAD_SPEC_OFFSET
            type: b9
            doc: The first of them, in dwords from the start of the arguments.
    enums:
      float_round_modes:
        '0':
          id: near_even
          '-orig-id': FLOAT_ROUND_MODE_NEAR_EVEN
        '1':
          id: plus_infinity
          '-orig-id': FLOAT_ROUND_MODE_PLUS_INFINITY
        '2':
          id: minus_infinity
          '-orig-id': FLOAT_ROUND_MODE_MINUS_INFINITY
        '3':
          id: zero
          '-orig-id': FLOAT_ROUND_MODE_ZERO
      float_denorm_modes:
        '0':
          id: flush_src_dst
          '-orig-id': FLOAT_DENORM_MODE_FLUSH_SRC_DST
        '1':
          id: flush_dst
          '-orig-id': FLOAT_DENORM_MODE_FLUSH_DST
        '2':
          id: flush_src
          '-orig-id': FLOAT_DENORM_MODE_FLUSH_SRC
        '3':
          id: flush_none
          '-orig-id': FLOAT_DENORM_MODE_FLUSH_NONE
      workitem_ids:
        '0':
          id: x
          '-orig-id': SYSTEM_VGPR_WORKITEM_ID_X
        '1':
          id: x_y
          '-orig-id': SYSTEM_VGPR_WORKITEM_ID_X_Y
        '2':
          id: x_y_z
          '-orig-id': SYSTEM_VGPR_WORKITEM_ID_X_Y_Z
        '3':
          id: undefined
          '-orig-id': SYSTEM_VGPR_WORKITEM_ID_UNDEFINED
  amdgpu_notes:
    doc: >
      The content of a note section or segment. Names and bodies are padded to
      four

      bytes whatever the section's alignment says: V1 objects declare 8 and pad

      to 4. A linker concatenates notes, so there may be several metadata notes.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst
      Note Records
    params:
      - id: is_le
        type: bool
    seq:
      - id: notes
        type: amdgpu_note
        repeat: eos
    types:
      amdgpu_note:
        '-webide-representation': '{owner} {kind}'
        seq:
          - id: header
            type: note_header
            valid:
              expr: >-
                _.len_owner <= _io.size - _io.pos and _.len_owner_padding <=
                _io.size - _io.pos - _.len_owner and _.len_body <= _io.size -
                _io.pos - _.len_owner - _.len_owner_padding
            parent: _parent.as<amdgpu_notes>
          - id: owner
            '-orig-id': name
            size: header.len_owner
            type: strz
            encoding: UTF-8
          - id: owner_padding
            size: header.len_owner_padding
            doc: Up to a multiple of four bytes.
          - id: body
            '-orig-id': desc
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
            parent: _parent.as<amdgpu_notes>
          - id: body_padding
            size: >-
              header.len_body_padding < _io.size - _io.pos ?
              header.len_body_padding : _io.size - _io.pos
            doc: Up to a multiple of four bytes. The last note may lack it.
        instances:
          kind:
            value: >-
              owner == (header.note_type == 32 ? "AMDGPU" : "AMD") ?
              header.note_type : 0
            enum: note_types
            doc: 0 for a note of another owner, whose types mean other things.
      note_header:
        '-orig-id': Elf_Nhdr
        meta:
          endian:
            switch-on: _parent.as<amdgpu_notes>.is_le
            cases:
              'true': le
              'false': be
        seq:
          - id: len_owner
            '-orig-id': n_namesz
            type: u4
            valid:
              max: _io.size - _io.pos
            doc: Includes the final NUL.
          - id: len_body
            '-orig-id': n_descsz
            type: u4
            valid:
              max: _io.size - _io.pos
          - id: note_type
            '-orig-id': n_type
            type: u4
            doc: >
              See the enum `note_types`. Type 32 belongs to the owner `AMDGPU`,
              the

              others to `AMD`.
        instances:
          len_owner_padding:
            value: (4 - len_owner % 4) % 4
          len_body_padding:
            value: (4 - len_body % 4) % 4
      code_object_version_note:
        '-orig-id': amdgpu_hsa_note_code_object_version_s
        meta:
          endian:
            switch-on: _parent.as<amdgpu_notes>.is_le
            cases:
              'true': le
              'false': be
        '-webide-representation': '{major_version:dec}.{minor_version:dec}'
        seq:
          - id: major_version
            '-orig-id': major_version
            type: u4
          - id: minor_version
            '-orig-id': minor_version
            type: u4
      hsail_note:
        '-orig-id': amdgpu_hsa_note_hsail_s
        meta:
          endian:
            switch-on: _parent.as<amdgpu_notes>.is_le
            cases:
              'true': le
              'false': be
        seq:
          - id: hsail_major_version
            '-orig-id': hsail_major_version
            type: u4
          - id: hsail_minor_version
            '-orig-id': hsail_minor_version
            type: u4
          - id: profile
            '-orig-id': profile
            type: u1
          - id: machine_model
            '-orig-id': machine_model
            type: u1
          - id: default_float_round
            '-orig-id': default_float_round
            type: u1
      isa_version_note:
        '-orig-id': amdgpu_hsa_note_isa_s
        meta:
          endian:
            switch-on: _parent.as<amdgpu_notes>.is_le
            cases:
              'true': le
              'false': be
        '-webide-representation': >-
          {vendor} {architecture}
          {major_version:dec}.{minor_version:dec}.{stepping:dec}
        seq:
          - id: len_vendor
            '-orig-id': vendor_name_size
            type: u2
          - id: len_architecture
            '-orig-id': architecture_name_size
            type: u2
          - id: major_version
            '-orig-id': major
            type: u4
          - id: minor_version
            '-orig-id': minor
            type: u4
          - id: stepping
            '-orig-id': stepping
            type: u4
            doc: Also encodes xnack, so that `gfx906:xnack+` is 9.0.7.
          - id: vendor
            '-orig-id': vendor_and_architecture_name
            size: len_vendor
            type: strz
            encoding: UTF-8
          - id: architecture
            '-orig-id': vendor_and_architecture_name
            size-eos: true
            type: strz
            encoding: UTF-8
            doc: >
              Not read by its stated length, because V1 objects count a final
              NUL

              that they do not store.
      text_note:
        '-webide-representation': '{text}'
        seq:
          - id: text
            '-orig-id': desc
            size-eos: true
            type: strz
            encoding: UTF-8
            doc: YAML metadata or an ISA name. Clang 14 writes no final NUL.
      pal_registers_note:
        seq:
          - id: registers
            type: pal_register
            repeat: eos
            parent: _parent.as<amdgpu_notes>
      pal_register:
        meta:
          endian:
            switch-on: _parent.as<amdgpu_notes>.is_le
            cases:
              'true': le
              'false': be
        doc: One item of the legacy PAL metadata note, which is a list of these.
        '-webide-representation': '{key} = {value}'
        seq:
          - id: key
            type: u4
            doc: A register number.
          - id: value
            type: u4
            doc: What the register is set to.
    enums:
      note_types:
        '1':
          id: amd_hsa_code_object_version
          '-orig-id': NT_AMD_HSA_CODE_OBJECT_VERSION
        '2':
          id: amd_hsa_hsail
          '-orig-id': NT_AMD_HSA_HSAIL
        '3':
          id: amd_hsa_isa_version
          '-orig-id': NT_AMD_HSA_ISA_VERSION
        '10':
          id: amd_hsa_metadata
          '-orig-id': NT_AMD_HSA_METADATA
        '11':
          id: amd_hsa_isa_name
          '-orig-id': NT_AMD_HSA_ISA_NAME
        '12':
          id: amd_pal_metadata
          '-orig-id': NT_AMD_PAL_METADATA
        '32':
          id: amdgpu_metadata
          '-orig-id': NT_AMDGPU_METADATA
  ar_archive:
    doc: >
      A static library: members with text headers, each padded to an even
      length. A

      thin archive stores only its symbol and name tables, and names other
      files.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/Archive.cpp
    seq:
      - id: header
        type: ar_header
      - id: members
        type: ar_member
        repeat: eos
    instances:
      name_table_steps:
        type: search_probe(_index, members[_index].is_name_table)
        repeat: until
        repeat-until: _.is_match or _.index == members.size - 1
        if: members.size != 0
    types:
      ar_header:
        seq:
          - id: magic
            '-orig-id': ARMAG
            size: 8
            type: str
            encoding: ASCII
            valid:
              any-of:
                - '"!<arch>\n"'
                - '"!<thin>\n"'
        instances:
          is_thin:
            value: magic == "!<thin>\n"
      ar_member_header:
        '-orig-id': ar_hdr
        seq:
          - id: raw_name
            '-orig-id': ar_name
            size: 16
            pad-right: 32
            doc: >
              `NAME/` (GNU, COFF) or `NAME` (BSD). `/N` is an offset into the
              member

              `//`, where a name ends with a slash and a newline (GNU) or a NUL

              (COFF). With `#1/N` (BSD) the first N bytes of the body are the
              name.

              `/`, `/SYM64/` and `__.SYMDEF` are symbol tables.
          - id: timestamp
            '-orig-id': ar_date
            size: 12
          - id: owner_id
            '-orig-id': ar_uid
            size: 6
          - id: group_id
            '-orig-id': ar_gid
            size: 6
          - id: mode
            '-orig-id': ar_mode
            size: 8
          - id: len_body_text
            '-orig-id': ar_size
            size: 10
            type: str
            pad-right: 32
            encoding: ASCII
            doc: >
              Decimal. It includes a BSD name. In a thin archive it is the size
              of

              the outside file.
          - id: magic
            '-orig-id': ar_fmag
            contents: |
              `
      ar_member:
        '-webide-representation': '{name} ({len_body:dec} bytes)'
        seq:
          - id: header
            size: 60
            type: ar_member_header
            valid:
              expr: >-
                _.raw_name.length != 0 and _.len_body_text.length != 0 and
                _.len_body_text.to_i >= 0
            parent: _parent.as<ar_archive>
          - id: body_range
            type: checked_range(_io.pos.as<u8>, len_body.as<u8>, 1, _io.size.as<u8>)
            valid:
              expr: len_bsd_name >= 0 and len_bsd_name <= len_body
            if: has_body
          - id: bsd_name
            size: len_bsd_name
            type: strz
            encoding: UTF-8
            if: has_body and len_bsd_name != 0
            doc: Padded with NULs.
          - id: table
            size: len_body - len_bsd_name
            type: ar_table
            if: is_table
            parent: _parent.as<ar_archive>
          - id: body
            size: len_body - len_bsd_name
            type: gpu_binary
            if: has_body and not is_table
          - id: padding
            size: 1
            if: has_body and len_body % 2 == 1 and not _io.eof
            doc: A newline. The last member may lack it.
        instances:
          short_name:
            value: header.raw_name.to_s("UTF-8")
          len_body:
            value: header.len_body_text.to_i.as<s8>
          len_bsd_name:
            value: >-
              (short_name.length > 3 and short_name.substring(0, 3) == "#1/" ?
              short_name.substring(3, short_name.length).to_i : 0).as<s8>
          has_long_name:
            value: >-
              header.raw_name.length > 1 and header.raw_name[0] == 0x2f and
              header.raw_name[1] >= 0x30 and header.raw_name[1] <= 0x39
          is_table:
            value: header.raw_name[0] == 0x2f and not has_long_name
            doc: A GNU or COFF table of symbols or of long names.
          is_name_table:
            value: short_name == "//"
          has_body:
            value: is_table or not _parent.as<ar_archive>.header.is_thin
          name_offset:
            io: header._io
            pos: 1
            size: 15
            type: ar_name_offset
            terminator: 32
            if: has_long_name
            parent: _parent.as<ar_archive>
          name_table_range:
            type: >-
              checked_range(_parent.as<ar_archive>.name_table_steps.last.index.as<u8>,
              1, 1, (_parent.as<ar_archive>.name_table_steps.last.is_match ?
              _parent.as<ar_archive>.members.size : 0) .as<u8>)
            if: has_long_name
          name_range:
            type: >-
              checked_range(name_offset.digits.to_i.as<u8>, 1, 1,
              _parent.as<ar_archive>.members[name_table_range.offset.as<s4>].len_body.as<u8>)
            if: has_long_name
          long_name:
            io: >-
              _parent.as<ar_archive>.members[name_table_range.offset.as<s4>].table._io
            pos: name_range.start
            size: >-
              name_range.limit - name_range.offset < 4096 ? name_range.limit -
              name_range.offset : 4096
            type: ar_long_name
            terminator: 10
            if: has_long_name
            doc: At most 4096 bytes are read.
            parent: _parent.as<ar_archive>
          stored_name:
            value: >-
              has_long_name ? long_name.text : has_body and len_bsd_name != 0 ?
              bsd_name : short_name
          name:
            value: >-
              not is_table and stored_name.length != 0 and
              stored_name.substring( stored_name.length - 1, stored_name.length)
              == "/" ? stored_name.substring(0, stored_name.length - 1) :
              stored_name
            doc: In a thin archive, a path from the archive's folder.
      ar_table:
        seq:
          - id: data
            size-eos: true
            doc: A symbol index, or names that other members point into.
      ar_name_offset:
        seq:
          - id: digits
            '-orig-id': ar_name
            size-eos: true
            type: str
            terminator: 58
            encoding: ASCII
            doc: |
              In a thin archive, a colon and a position in a nested archive may
              follow.
      ar_long_name:
        seq:
          - id: text
            size-eos: true
            type: strz
            encoding: UTF-8
            doc: Ends at a newline (GNU) or a NUL (COFF).
  ccob_header:
    meta:
      endian: le
    doc: >
      What `--offload-compress` makes Clang write in place of a plain offload

      bundle. One zlib or zstd stream follows, which expands to the plain
      bundle.


      For a sample, run `clang -x hip --offload-device-only --offload-compress

      --offload-arch=gfx1100 -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
    '-webide-representation': '{method}, version {version:dec}, expands to {uncompressed_size:dec} bytes'
    seq:
      - id: magic
        '-orig-id': Magic
        contents: CCOB
      - id: version
        '-orig-id': Version
        type: u2
        valid:
          any-of:
            - 1
            - 2
            - 3
      - id: method
        '-orig-id': CompressionFormat
        type: u2
        enum: methods
        valid:
          in-enum: true
      - id: total_size
        '-orig-id': FileSize
        type:
          switch-on: version
          cases:
            '2': u4
            '3': u8
        valid:
          min: len_header
        if: version >= 2
        doc: |
          Includes this header. Version 1 lacks it, so that only expanding the
          stream finds its end.
      - id: uncompressed_size
        '-orig-id': UncompressedFileSize
        type:
          switch-on: version
          cases:
            '3': u8
            _: u4
      - id: hash
        '-orig-id': Hash
        size: 8
        doc: >
          The first 8 bytes of the plain bundle's MD5 digest. LLVM prints them
          as a

          little-endian integer, so that they look reversed.
    instances:
      len_header:
        value: '(version == 1 ? 20 : version == 2 ? 24 : 32).as<u8>'
    enums:
      methods:
        '0':
          id: zlib
          '-orig-id': Zlib
        '1':
          id: zstd
          '-orig-id': Zstd
  checked_range:
    doc: >
      Reads nothing, and fails unless `count` items at `offset` end within
      `limit`.

      An instance that takes its position from here is checked when it is
      opened,

      and leaves the table that describes it readable.


      The JavaScript runtime needs this most: it moves a position past the end
      back

      to the end, and cuts a size to 32 bits, both without an error.
    '-webide-representation': '{size:dec} at {offset}'
    params:
      - id: offset
        type: u8
      - id: count
        type: u8
      - id: len_item
        type: u8
      - id: limit
        type: u8
    seq:
      - id: check
        size: 0
        valid:
          expr: >-
            offset >= 0 and offset <= limit and count >= 0 and count <= (limit -
            offset) / len_item
        doc: >
          Subtracts and divides, so that nothing can overflow. Java reads `u8`
          as

          signed, hence the comparisons with 0.
    instances:
      start:
        value: offset.as<s8>
        doc: For `pos`, which C# takes only as a signed number.
      size:
        value: (count * len_item).as<u8>
  compressed_bundle:
    meta:
      endian: le
    doc: >
      A header, then one zlib or zstd stream that expands to a plain offload
      bundle.

      Kaitai Struct cannot expand zstd: `softgpu-ksy extract --bundles FILE -o
      DIR`

      writes the plain bundle.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
    '-webide-representation': '{header}{hint}'
    seq:
      - id: header
        type: compressed_bundle_header
      - id: data
        '-orig-id': Compressed Data
        size: >-
          (header.version == 1 ? _io.size : header.total_size.as<s8>) -
          len_header
    instances:
      len_header:
        value: 'header.version == 1 ? 20 : header.version == 2 ? 24 : 32'
      bundle:
        pos: len_header
        size: data.length
        type: offload_bundle
        process: zlib
        valid:
          expr: _._io.size.as<u8> == header.uncompressed_size
        if: header.method == methods::zlib
        doc: |
          No runtime limits the output, and the size is checked only afterwards.
          With untrusted input, expand `data` yourself.
      zstd_header:
        pos: len_header
        type: zstd_frame_header
        if: header.method == methods::zstd
      hint:
        value: >-
          header.method == methods::zstd ? ". To expand it, run: softgpu-ksy
          extract --bundles FILE -o DIR" : ""
        doc: For display.
      has_zstd_bundle:
        value: >-
          header.method == methods::zstd and _io.as<ide_stream>.has_zstd == true
          and header.uncompressed_size <= 0x200_0000
        doc: The decoder, fzstd, may go wrong on output of more than 32 MiB.
      zstd_bundle:
        pos: len_header
        size: data.length
        type: offload_bundle
        process: zstd
        valid:
          expr: _._io.size == header.uncompressed_size
        if: has_zstd_bundle
    types:
      compressed_bundle_header:
        doc: The spec `ccob_header` has the same fields, and imports nothing.
        '-webide-representation': >-
          {method}, version {version:dec}, expands to {uncompressed_size:dec}
          bytes
        seq:
          - id: magic
            '-orig-id': Magic
            contents: CCOB
          - id: version
            '-orig-id': Version
            type: u2
            valid:
              any-of:
                - 1
                - 2
                - 3
          - id: method
            '-orig-id': CompressionFormat
            type: u2
            enum: methods
            valid:
              in-enum: true
          - id: total_size
            '-orig-id': FileSize
            type:
              switch-on: version == 2
              cases:
                'true': u4
                'false': u8
            valid:
              min: '(version == 2 ? 24 : 32).as<u8>'
              max: _io.size.as<u8>
            if: version >= 2
            doc: >
              Includes this header. Version 1 lacks it, so that only expanding
              the

              stream finds its end.
          - id: uncompressed_size
            '-orig-id': UncompressedFileSize
            type:
              switch-on: version == 3
              cases:
                'true': u8
                'false': u4
          - id: hash
            '-orig-id': Hash
            size: 8
            doc: >
              The first 8 bytes of the plain bundle's MD5 digest. LLVM prints
              them

              as a little-endian integer, so that they look reversed.
    enums:
      methods:
        '0':
          id: zlib
          '-orig-id': Zlib
        '1':
          id: zstd
          '-orig-id': Zstd
  device_image:
    doc: >
      What a bundle entry, an offload binary or a kpack archive holds for one

      target. The bytes decide what it is: containers label code objects and
      bitcode

      alike, and may give a valid ELF file no kind at all.
    '-webide-representation': '{kind} {code_object}'
    seq:
      - id: code_object
        type: amdgpu_code_object
        if: kind == image_kinds::code_object
      - id: data
        size-eos: true
        if: kind != image_kinds::code_object
        doc: An image of a kind that these specs do not describe.
    instances:
      magic:
        pos: 0
        size: '_io.size < 4 ? _io.size : 4'
      elf_machine:
        '-orig-id': e_machine
        pos: 18
        size: 2
        if: magic == [0x7f, 0x45, 0x4c, 0x46]
        doc: In the file's own byte order.
      brig_magic:
        pos: magic.length
        size: '_io.size < 8 ? 0 : 4'
        doc: The second half of `HSA BRIG`.
      kind:
        value: >-
          magic == [0x7f, 0x45, 0x4c, 0x46] ? (elf_machine == [224, 0] or
          elf_machine == [0, 224] ? image_kinds::code_object :
          image_kinds::other) : magic == [0x42, 0x43, 0xc0, 0xde] or magic ==
          [0xde, 0xc0, 0x17, 0x0b] ? image_kinds::bitcode : magic == [0x03,
          0x02, 0x23, 0x07] or magic == [0x07, 0x23, 0x02, 0x03] ?
          image_kinds::spirv : magic == [0x48, 0x53, 0x41, 0x20] and brig_magic
          == [0x42, 0x52, 0x49, 0x47] ? image_kinds::brig : image_kinds::other
    enums:
      image_kinds:
        '0': other
        '1': code_object
        '2': bitcode
        '3': spirv
        '4': brig
  elf_object:
    doc: >
      The tables of an ELF file of either class and byte order. They carry both
      the

      host programs that embed GPU code and the AMDGPU code objects themselves.

      `host_binary` and `amdgpu_code_object` give the contents their meaning.
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/contents.html
    '-webide-representation': '{header}'
    seq:
      - id: magic
        '-orig-id': EI_MAG0
        contents:
          - 127
          - ELF
      - id: elf_class
        '-orig-id': EI_CLASS
        type: u1
        valid:
          any-of:
            - 1
            - 2
        doc: 1 for 32-bit addresses and offsets, 2 for 64-bit ones.
      - id: byte_order
        '-orig-id': EI_DATA
        type: u1
        valid:
          any-of:
            - 1
            - 2
        doc: 1 for little-endian, 2 for big-endian.
      - id: ident_version
        '-orig-id': EI_VERSION
        type: u1
      - id: os_abi
        '-orig-id': EI_OSABI
        type: u1
        doc: Values from 64 up depend on the machine.
      - id: abi_version
        '-orig-id': EI_ABIVERSION
        type: u1
        doc: Its meaning depends on `os_abi`.
      - id: reserved1
        '-orig-id': EI_PAD
        size: 7
      - id: header
        '-orig-id': Elf_Ehdr
        type: elf_header
    instances:
      is_64:
        value: elf_class == 2
      is_le:
        value: byte_order == 1
      len_word:
        value: 'is_64 ? 8 : 4'
        doc: Size of an address or an offset.
      len_symbol:
        value: 'is_64 ? 24 : 16'
      len_file:
        value: _io.size.as<u8>
      first_section_range:
        type: >-
          checked_range(header.ofs_sections, 1, (is_64 ? 64 : 40).as<u8>,
          len_file)
        valid:
          expr: header.len_section == _.len_item
        if: header.ofs_sections != 0
      first_section:
        pos: first_section_range.start
        type: elf_section
        if: header.ofs_sections != 0
        doc: Holds the counts and the index that do not fit in the header.
      sections_range:
        type: >-
          checked_range(header.ofs_sections, header.num_sections == 0 ?
          first_section.len_body : header.num_sections,
          first_section_range.len_item, len_file)
        if: header.ofs_sections != 0
      num_sections:
        value: 'header.ofs_sections != 0 ? sections_range.count.as<s4> : 0'
        doc: With extended numbering applied.
      sections:
        pos: 'num_sections != 0 ? sections_range.start : 0'
        type: elf_section
        repeat: expr
        repeat-expr: num_sections
      section_names:
        type: >-
          elf_linked_strings(header.names_section_index == 0xffff ?
          first_section.link : header.names_section_index)
        if: num_sections != 0 and header.names_section_index != 0
      segments_range:
        type: >-
          checked_range(header.ofs_segments, header.num_segments == 0xffff and
          num_sections != 0 ? first_section.info : header.num_segments, (is_64 ?
          56 : 32).as<u8>, len_file)
        valid:
          expr: _.count == 0 or header.len_segment == _.len_item
        if: header.ofs_segments != 0
      num_segments:
        value: 'header.ofs_segments != 0 ? segments_range.count.as<s4> : 0'
        doc: With extended numbering applied.
      segments:
        pos: 'num_segments != 0 ? segments_range.start : 0'
        type: elf_segment
        repeat: expr
        repeat-expr: num_segments
      symbol_search:
        type: elf_symbol_search
      symbol_table:
        value: symbol_search.table
        if: symbol_search.is_found
        '-webide-parse-mode': lazy
        doc: The symbols that a loader or, failing that, a linker would use.
    types:
      elf_header:
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.eheader.html
        '-webide-representation': '{machine_kind} {kind}'
        seq:
          - id: file_type
            '-orig-id': e_type
            type: u2
            doc: See the enum `file_types`.
          - id: machine
            '-orig-id': e_machine
            type: u2
            doc: See the enum `machines`.
          - id: version
            '-orig-id': e_version
            type: u4
          - id: entry_address
            '-orig-id': e_entry
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: ofs_segments
            '-orig-id': e_phoff
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
            doc: 0 when there is no program header table.
          - id: ofs_sections
            '-orig-id': e_shoff
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
            doc: 0 when there is no section header table.
          - id: flags
            '-orig-id': e_flags
            type: u4
            doc: Specific to the machine.
          - id: len_header
            '-orig-id': e_ehsize
            type: u2
            doc: Minimal writers leave it 0, so nothing relies on it.
          - id: len_segment
            '-orig-id': e_phentsize
            type: u2
            doc: Size of one program header.
          - id: num_segments
            '-orig-id': e_phnum
            type: u2
            doc: 0xffff means that the count is the `info` of section 0.
          - id: len_section
            '-orig-id': e_shentsize
            type: u2
            doc: Size of one section header.
          - id: num_sections
            '-orig-id': e_shnum
            type: u2
            doc: |
              0 in a file that has a section table means that the count is the
              `len_body` of section 0.
          - id: names_section_index
            '-orig-id': e_shstrndx
            type: u2
            doc: >
              The section that holds the section names. 0xffff means that the
              index

              is the `link` of section 0.
        instances:
          kind:
            value: file_type
            enum: file_types
          machine_kind:
            value: machine
            enum: machines
      elf_segment:
        '-orig-id': Elf_Phdr
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.pheader.html
        '-webide-representation': '{kind}, {len_body:dec} bytes at {ofs_body}'
        seq:
          - id: segment_type
            '-orig-id': p_type
            type: u4
            doc: See the enum `segment_types`.
          - id: flags64
            '-orig-id': p_flags
            type: u4
            if: _parent.as<elf_object>.is_64
          - id: ofs_body
            '-orig-id': p_offset
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: address
            '-orig-id': p_vaddr
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: physical_address
            '-orig-id': p_paddr
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: len_body
            '-orig-id': p_filesz
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: memory_size
            '-orig-id': p_memsz
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: flags32
            '-orig-id': p_flags
            type: u4
            if: not _parent.as<elf_object>.is_64
          - id: alignment
            '-orig-id': p_align
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
        instances:
          kind:
            value: segment_type
            enum: segment_types
          body_range:
            type: >-
              checked_range(ofs_body, len_body, 1,
              _parent.as<elf_object>.len_file)
            if: len_body != 0
          body:
            io: _parent.as<elf_object>._io
            pos: body_range.start
            size: body_range.size
            type:
              switch-on: kind
              cases:
                segment_types::dynamic: elf_dynamic_table
            if: len_body != 0
            parent: _parent.as<elf_object>
      elf_section:
        '-orig-id': Elf_Shdr
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.sheader.html
        '-webide-representation': '{name} ({kind}, {len_body:dec} bytes)'
        seq:
          - id: ofs_name
            '-orig-id': sh_name
            type: u4
            doc: Counts from the start of the section that holds the names.
          - id: section_type
            '-orig-id': sh_type
            type: u4
            doc: See the enum `section_types`.
          - id: flags
            '-orig-id': sh_flags
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
            doc: >
              Code object V1 adds 0x100000 (HSA_GLOBAL), 0x200000
              (HSA_READONLY),

              0x400000 (HSA_CODE) and 0x800000 (HSA_AGENT).
          - id: address
            '-orig-id': sh_addr
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: ofs_body
            '-orig-id': sh_offset
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
            doc: Meaningless in a NOBITS section, which has no bytes in the file.
          - id: len_body
            '-orig-id': sh_size
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: link
            '-orig-id': sh_link
            type: u4
            doc: >
              Index of a symbol table's strings, or of a relocation table's
              symbols.
          - id: info
            '-orig-id': sh_info
            type: u4
            doc: In a relocation table, the index of the section that it patches.
          - id: alignment
            '-orig-id': sh_addralign
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
          - id: len_entry
            '-orig-id': sh_entsize
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
        instances:
          kind:
            value: section_type
            enum: section_types
          stored_name:
            io: _parent.as<elf_object>.section_names.strings._io
            pos: ofs_name
            type: strz
            eos-error: false
            encoding: UTF-8
            valid:
              expr: >-
                ofs_name <
                _parent.as<elf_object>.section_names.strings_range.size
            if: _parent.as<elf_object>.header.names_section_index != 0
          name:
            value: >-
              _parent.as<elf_object>.header.names_section_index == 0 ? "" :
              stored_name
          has_body:
            value: >-
              kind != section_types::unused and kind != section_types::nobits
              and len_body != 0
          is_symbol_table:
            value: kind == section_types::symtab or kind == section_types::dynsym
          body_range:
            type: >-
              checked_range(ofs_body, len_body, 1,
              _parent.as<elf_object>.len_file)
            valid:
              expr: >-
                len_body.as<s8> % (is_symbol_table ?
                _parent.as<elf_object>.len_symbol : kind == section_types::rela
                ? 3 * _parent.as<elf_object>.len_word : kind ==
                section_types::rel ? 2 * _parent.as<elf_object>.len_word : kind
                == section_types::symtab_shndx ? 4 : 1) == 0
            if: has_body
          linked_strings:
            type: elf_linked_strings(link)
            if: is_symbol_table
            parent: _parent.as<elf_object>
          body:
            io: _parent.as<elf_object>._io
            pos: body_range.start
            size: body_range.size
            type:
              switch-on: kind
              cases:
                section_types::symtab: >-
                  elf_symbol_table(linked_strings.strings_range.offset,
                  linked_strings.strings_range.size)
                section_types::dynsym: >-
                  elf_symbol_table(linked_strings.strings_range.offset,
                  linked_strings.strings_range.size)
                section_types::strtab: elf_string_table
                section_types::rela: elf_relocation_table(true)
                section_types::rel: elf_relocation_table(false)
                section_types::dynamic: elf_dynamic_table
                section_types::symtab_shndx: elf_word_table
            if: has_body
            parent: _parent.as<elf_object>
      elf_linked_strings:
        doc: The string table in the section that an index names.
        params:
          - id: index
            type: u4
        seq:
          - id: index_range
            type: >-
              checked_range(index, 1, 1,
              _parent.as<elf_object>.num_sections.as<u8>)
          - id: strings_range
            type: >-
              checked_range(_parent.as<elf_object>.sections[index.as<s4>].ofs_body,
              _parent.as<elf_object>.sections[index.as<s4>].len_body, 1,
              _parent.as<elf_object>.len_file)
        instances:
          strings:
            io: _parent.as<elf_object>._io
            pos: strings_range.start
            size: strings_range.size
            type: elf_string_table
            parent: _parent.as<elf_object>
      elf_string_table:
        doc: A name may start in the middle of a string, to share its end.
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.strtab.html
        instances:
          strings:
            pos: 0
            type: strz
            eos-error: false
            encoding: UTF-8
            repeat: eos
      elf_symbol_table:
        params:
          - id: ofs_names
            type: u8
          - id: len_names
            type: u8
        seq:
          - id: symbols
            type: elf_symbol
            repeat: eos
        instances:
          names:
            io: _parent.as<elf_object>._io
            pos: ofs_names.as<s8>
            size: len_names
            type: elf_string_table
            parent: _parent.as<elf_object>
      elf_symbol:
        '-orig-id': Elf_Sym
        meta:
          endian:
            switch-on: _parent._parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc: The two classes order the fields differently.
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.symtab.html
        '-webide-representation': '{name} ({kind})'
        seq:
          - id: ofs_name
            '-orig-id': st_name
            type: u4
            doc: Counts from the start of the linked string table.
          - id: value32
            '-orig-id': st_value
            type: u4
            if: not _parent._parent.as<elf_object>.is_64
          - id: size32
            '-orig-id': st_size
            type: u4
            if: not _parent._parent.as<elf_object>.is_64
          - id: info
            '-orig-id': st_info
            type: u1
            doc: The binding in the high four bits, the type in the low four.
          - id: other
            '-orig-id': st_other
            type: u1
            doc: The visibility in the low two bits.
          - id: section_index
            '-orig-id': st_shndx
            type: u2
            doc: |
              0 for an undefined symbol. 0xffff means that the index is in the
              SYMTAB_SHNDX section; other values from 0xff00 up name no section.
          - id: value64
            '-orig-id': st_value
            type: u8
            if: _parent._parent.as<elf_object>.is_64
          - id: size64
            '-orig-id': st_size
            type: u8
            if: _parent._parent.as<elf_object>.is_64
        instances:
          value:
            value: '(_parent._parent.as<elf_object>.is_64 ? value64 : value32).as<u8>'
            doc: An address; in a relocatable file, an offset into the section.
          size:
            value: '(_parent._parent.as<elf_object>.is_64 ? size64 : size32).as<u8>'
          symbol_type:
            value: info & 0xf
            doc: See the enum `symbol_types`.
          is_local:
            value: info < 0x10
          kind:
            value: symbol_type
            enum: symbol_types
          name:
            io: _parent.names._io
            pos: ofs_name
            type: strz
            eos-error: false
            encoding: UTF-8
            valid:
              expr: ofs_name < _parent.len_names
            '-webide-parse-mode': eager
          address_search:
            io: _parent._parent.as<elf_object>._io
            pos: _parent._parent.as<elf_object>.segments_range.start
            size: _parent._parent.as<elf_object>.segments_range.size
            type: elf_address_search(value)
            if: _parent._parent.as<elf_object>.num_sections == 0
            doc: Finds the symbol's bytes in a file without section headers.
            parent: _parent._parent.as<elf_object>
      elf_relocation_table:
        params:
          - id: has_addends
            type: bool
        seq:
          - id: relocations
            type: elf_relocation(has_addends)
            repeat: eos
            parent: _parent.as<elf_object>
      elf_relocation:
        '-orig-id': Elf_Rela
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc: |
          `r_info` is read as two fields, so that no expression needs 64 bits.
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.reloc.html
        '-webide-representation': type {relocation_type:dec} at {place}, symbol {symbol_index:dec}
        params:
          - id: has_addend
            type: bool
        seq:
          - id: place
            '-orig-id': r_offset
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
            doc: |
              The address to patch; in a relocatable file, an offset into the
              section.
          - id: info_first
            '-orig-id': r_info
            type: u4
          - id: info_second
            '-orig-id': r_info
            type: u4
            if: _parent.as<elf_object>.is_64
          - id: addend
            '-orig-id': r_addend
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': s4
                'true': s8
            if: has_addend
        instances:
          symbol_index:
            value: >-
              _parent.as<elf_object>.is_64 ? (_parent.as<elf_object>.is_le ?
              info_second : info_first) : info_first / 256
          relocation_type:
            value: >-
              _parent.as<elf_object>.is_64 ? (_parent.as<elf_object>.is_le ?
              info_first : info_second) : info_first & 0xff
            doc: |
              Specific to the machine; `amdgpu_code_object` has the enum
              `relocation_types`.
      elf_dynamic_table:
        seq:
          - id: entries
            type: elf_dynamic_entry
            repeat: until
            repeat-until: _.tag == 0 or _io.eof
            parent: _parent.as<elf_object>
      elf_dynamic_entry:
        '-orig-id': Elf_Dyn
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html
        '-webide-representation': '{kind} {value}'
        seq:
          - id: tag
            '-orig-id': d_tag
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': s4
                'true': s8
            doc: See the enum `dynamic_tags`.
          - id: value
            '-orig-id': d_un
            type:
              switch-on: _parent.as<elf_object>.is_64
              cases:
                'false': u4
                'true': u8
        instances:
          kind:
            value: tag
            enum: dynamic_tags
      elf_word_table:
        seq:
          - id: words
            type: elf_word
            repeat: eos
            parent: _parent.as<elf_object>
      elf_word:
        '-orig-id': Elf_Word
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc: One item of an extended section index table or of a hash table.
        '-webide-representation': '{value:dec}'
        seq:
          - id: value
            '-orig-id': Elf_Word
            type: u4
      elf_hash_header:
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html#hash
        seq:
          - id: num_buckets
            '-orig-id': nbucket
            type: u4
          - id: num_chains
            '-orig-id': nchain
            type: u4
            doc: Equal to the number of dynamic symbols.
      elf_gnu_hash_header:
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc: >
          The Bloom filter, the buckets and the chains follow. The last dynamic

          symbol ends the chain of the highest bucket; bit 0 marks a chain's
          end.
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Object/ELFTypes.h
          Elf_GnuHash_Impl
        seq:
          - id: num_buckets
            '-orig-id': nbuckets
            type: u4
          - id: first_symbol_index
            '-orig-id': symndx
            type: u4
            doc: Symbols before this one are not hashed.
          - id: num_bloom_words
            '-orig-id': maskwords
            type: u4
            doc: Each is as wide as an address.
          - id: bloom_shift
            '-orig-id': shift2
            type: u4
      elf_gnu_hash_table:
        meta:
          endian:
            switch-on: _parent.as<elf_object>.is_le
            cases:
              'true': le
              'false': be
        doc: Read only as far as counting the dynamic symbols needs.
        seq:
          - id: header
            type: elf_gnu_hash_header
            parent: _parent.as<elf_object>
          - id: bloom_range
            type: >-
              checked_range(_io.pos.as<u8>, header.num_bloom_words,
              _parent.as<elf_object>.len_word.as<u8>,
              _parent.as<elf_object>.len_file)
          - id: bloom_filter
            '-orig-id': filter
            size: bloom_range.size
          - id: buckets_range
            type: >-
              checked_range(_io.pos.as<u8>, header.num_buckets, 4,
              _parent.as<elf_object>.len_file)
          - id: buckets
            '-orig-id': buckets
            type: u4
            repeat: expr
            repeat-expr: header.num_buckets
            doc: The first symbol of each chain; 0 for none.
          - id: last_chain_range
            type: >-
              checked_range(_io.pos.as<u8>, last_bucket -
              header.first_symbol_index, 4, _parent.as<elf_object>.len_file)
            if: last_bucket != 0
          - id: earlier_chains
            '-orig-id': values
            size: last_chain_range.size
            if: last_bucket != 0
          - id: last_chain
            type: elf_word
            repeat: until
            repeat-until: (_.value & 1) == 1
            if: last_bucket != 0
            parent: _parent.as<elf_object>
        instances:
          last_bucket:
            value: '(header.num_buckets != 0 ? buckets.max : 0).as<u4>'
          num_symbols:
            value: >-
              (last_bucket == 0 ? header.first_symbol_index : last_bucket +
              last_chain.size).as<u8>
      elf_section_search:
        doc: Reads the section table as far as the first section of a type.
        params:
          - id: section_type
            type: u4
        seq:
          - id: sections
            type: elf_section
            repeat: until
            repeat-until: _.section_type == section_type or _io.eof
            parent: _parent.as<elf_object>
        instances:
          is_found:
            value: >-
              sections.last.section_type == section_type and
              sections.last.has_body
          index:
            value: sections.size - 1
      elf_segment_search:
        doc: Reads the segment table as far as the first segment of a type.
        params:
          - id: segment_type
            type: u4
        seq:
          - id: segments
            type: elf_segment
            repeat: until
            repeat-until: _.segment_type == segment_type or _io.eof
            parent: _parent.as<elf_object>
        instances:
          is_found:
            value: >-
              segments.last.segment_type == segment_type and
              segments.last.len_body != 0
      elf_address_search:
        doc: Reads the segment table as far as the segment that maps an address.
        params:
          - id: wanted
            type: u8
        seq:
          - id: segments
            type: elf_segment
            repeat: until
            repeat-until: >-
              (_.kind == segment_types::load and wanted >= _.address and wanted
              - _.address < _.len_body) or _io.eof
            parent: _parent.as<elf_object>
        instances:
          ofs_in_segment:
            value: (wanted - segments.last.address).as<u8>
            if: wanted >= segments.last.address
          len_rest:
            value: >-
              (segments.last.kind == segment_types::load and wanted >=
              segments.last.address and ofs_in_segment < segments.last.len_body
              ? segments.last.body_range.size - ofs_in_segment : 0).as<u8>
            doc: From the address to the segment's end; 0 when none maps it.
          offset:
            value: >-
              (len_rest == 0 ? 0 : segments.last.body_range.offset +
              ofs_in_segment) .as<s8>
            doc: Of the address, in the file.
      elf_tag_search:
        doc: Reads the dynamic table as far as a tag.
        params:
          - id: wanted
            type: s8
        seq:
          - id: entries
            type: elf_dynamic_entry
            repeat: until
            repeat-until: _.tag == wanted or _.tag == 0 or _io.eof
            parent: _parent.as<elf_object>
        instances:
          is_found:
            value: entries.last.tag == wanted
          value:
            value: entries.last.value.as<u8>
            doc: Of no use unless `is_found`.
      elf_dynamic_symbols:
        doc: >
          The dynamic symbols, found without section headers. Only the hash
          tables

          say how many there are.
        doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html
        params:
          - id: tags_range
            type: checked_range
        instances:
          symtab:
            pos: tags_range.start
            size: tags_range.size
            type: elf_tag_search(dynamic_tags::symtab.to_i)
            valid:
              expr: _.is_found
            parent: _parent.as<elf_object>
          strtab:
            pos: tags_range.start
            size: tags_range.size
            type: elf_tag_search(dynamic_tags::strtab.to_i)
            valid:
              expr: _.is_found
            parent: _parent.as<elf_object>
          strsz:
            pos: tags_range.start
            size: tags_range.size
            type: elf_tag_search(dynamic_tags::strsz.to_i)
            valid:
              expr: _.is_found
            parent: _parent.as<elf_object>
          hash:
            pos: tags_range.start
            size: tags_range.size
            type: elf_tag_search(dynamic_tags::hash.to_i)
            parent: _parent.as<elf_object>
          gnu_hash:
            pos: tags_range.start
            size: tags_range.size
            type: elf_tag_search(dynamic_tags::gnu_hash.to_i)
            valid:
              expr: _.is_found
            if: not hash.is_found
            parent: _parent.as<elf_object>
          hash_search:
            pos: _parent.as<elf_object>.segments_range.start
            size: _parent.as<elf_object>.segments_range.size
            type: 'elf_address_search(hash.is_found ? hash.value : gnu_hash.value)'
            valid:
              expr: _.len_rest >= 8
            parent: _parent.as<elf_object>
          hash_header:
            pos: hash_search.offset
            type: elf_hash_header
            if: hash.is_found
            parent: _parent.as<elf_object>
          gnu_hash_table:
            pos: hash_search.offset
            type: elf_gnu_hash_table
            if: not hash.is_found
            parent: _parent.as<elf_object>
          num_symbols:
            value: >-
              hash.is_found ? hash_header.num_chains.as<u8> :
              gnu_hash_table.num_symbols
          names_search:
            pos: _parent.as<elf_object>.segments_range.start
            size: _parent.as<elf_object>.segments_range.size
            type: elf_address_search(strtab.value)
            valid:
              expr: _.len_rest != 0 and _.len_rest >= strsz.value
            parent: _parent.as<elf_object>
          symbols_search:
            pos: _parent.as<elf_object>.segments_range.start
            size: _parent.as<elf_object>.segments_range.size
            type: elf_address_search(symtab.value)
            valid:
              expr: _.len_rest != 0
            parent: _parent.as<elf_object>
          symbols_range:
            type: >-
              checked_range(0, num_symbols,
              _parent.as<elf_object>.len_symbol.as<u8>, symbols_search.len_rest)
          symbol_table:
            pos: symbols_search.offset
            size: symbols_range.size
            type: elf_symbol_table(names_search.offset.as<u8>, strsz.value)
            parent: _parent.as<elf_object>
      elf_symbol_search:
        instances:
          dynsym:
            pos: _parent.as<elf_object>.sections_range.start
            size: _parent.as<elf_object>.sections_range.size
            type: elf_section_search(section_types::dynsym.to_i.as<u4>)
            if: _parent.as<elf_object>.num_sections != 0
            parent: _parent.as<elf_object>
          symtab:
            pos: _parent.as<elf_object>.sections_range.start
            size: _parent.as<elf_object>.sections_range.size
            type: elf_section_search(section_types::symtab.to_i.as<u4>)
            if: _parent.as<elf_object>.num_sections != 0
            parent: _parent.as<elf_object>
          symtab_shndx:
            pos: _parent.as<elf_object>.sections_range.start
            size: _parent.as<elf_object>.sections_range.size
            type: elf_section_search(section_types::symtab_shndx.to_i.as<u4>)
            if: _parent.as<elf_object>.num_sections != 0
            parent: _parent.as<elf_object>
          dynamic:
            pos: _parent.as<elf_object>.segments_range.start
            size: _parent.as<elf_object>.segments_range.size
            type: elf_segment_search(segment_types::dynamic.to_i.as<u4>)
            if: >-
              _parent.as<elf_object>.num_sections == 0 and
              _parent.as<elf_object>.num_segments != 0
            parent: _parent.as<elf_object>
          is_in_section:
            value: >-
              _parent.as<elf_object>.num_sections != 0 and (dynsym.is_found or
              symtab.is_found)
          is_in_segment:
            value: >-
              _parent.as<elf_object>.num_sections == 0 and
              _parent.as<elf_object>.num_segments != 0 and dynamic.is_found
          is_found:
            value: is_in_section or is_in_segment
          dynamic_symbols:
            type: elf_dynamic_symbols(dynamic.segments.last.body_range)
            if: is_in_segment
            parent: _parent.as<elf_object>
          table:
            value: >-
              is_in_segment ? dynamic_symbols.symbol_table :
              _parent.as<elf_object>.sections[dynsym.is_found ? dynsym.index :
              symtab.index] .body.as<elf_symbol_table>
            if: is_found
            '-webide-parse-mode': lazy
          num_symbols:
            value: 'is_found ? table.symbols.size : 0'
          has_extended_indexes:
            value: _parent.as<elf_object>.num_sections != 0 and symtab_shndx.is_found
          extended_indexes:
            value: >-
              _parent.as<elf_object>.sections[symtab_shndx.index].body.as<elf_word_table>
            if: has_extended_indexes
            '-webide-parse-mode': lazy
            doc: The section of each symbol whose `section_index` is 0xffff.
    enums:
      file_types:
        '0':
          id: no_type
          '-orig-id': ET_NONE
        '1':
          id: rel
          '-orig-id': ET_REL
        '2':
          id: executable
          '-orig-id': ET_EXEC
        '3':
          id: dynamic
          '-orig-id': ET_DYN
        '4':
          id: core
          '-orig-id': ET_CORE
      machines:
        '3':
          id: i386
          '-orig-id': EM_386
        '21':
          id: ppc64
          '-orig-id': EM_PPC64
        '62':
          id: x86_64
          '-orig-id': EM_X86_64
        '183':
          id: aarch64
          '-orig-id': EM_AARCH64
        '190':
          id: cuda
          '-orig-id': EM_CUDA
        '224':
          id: amdgpu
          '-orig-id': EM_AMDGPU
        '243':
          id: riscv
          '-orig-id': EM_RISCV
      segment_types:
        '0':
          id: unused
          '-orig-id': PT_NULL
        '1':
          id: load
          '-orig-id': PT_LOAD
        '2':
          id: dynamic
          '-orig-id': PT_DYNAMIC
        '3':
          id: interp
          '-orig-id': PT_INTERP
        '4':
          id: note
          '-orig-id': PT_NOTE
        '6':
          id: phdr
          '-orig-id': PT_PHDR
        '7':
          id: tls
          '-orig-id': PT_TLS
        '1685382480':
          id: gnu_eh_frame
          '-orig-id': PT_GNU_EH_FRAME
        '1685382481':
          id: gnu_stack
          '-orig-id': PT_GNU_STACK
        '1685382482':
          id: gnu_relro
          '-orig-id': PT_GNU_RELRO
      section_types:
        '0':
          id: unused
          '-orig-id': SHT_NULL
        '1':
          id: progbits
          '-orig-id': SHT_PROGBITS
        '2':
          id: symtab
          '-orig-id': SHT_SYMTAB
        '3':
          id: strtab
          '-orig-id': SHT_STRTAB
        '4':
          id: rela
          '-orig-id': SHT_RELA
        '5':
          id: hash
          '-orig-id': SHT_HASH
        '6':
          id: dynamic
          '-orig-id': SHT_DYNAMIC
        '7':
          id: note
          '-orig-id': SHT_NOTE
        '8':
          id: nobits
          '-orig-id': SHT_NOBITS
        '9':
          id: rel
          '-orig-id': SHT_REL
        '11':
          id: dynsym
          '-orig-id': SHT_DYNSYM
        '14':
          id: init_array
          '-orig-id': SHT_INIT_ARRAY
        '15':
          id: fini_array
          '-orig-id': SHT_FINI_ARRAY
        '17':
          id: group
          '-orig-id': SHT_GROUP
        '18':
          id: symtab_shndx
          '-orig-id': SHT_SYMTAB_SHNDX
        '1879002115':
          id: llvm_addrsig
          '-orig-id': SHT_LLVM_ADDRSIG
        '1879002123':
          id: llvm_offloading
          '-orig-id': SHT_LLVM_OFFLOADING
        '1879048182':
          id: gnu_hash
          '-orig-id': SHT_GNU_HASH
        '1879048189':
          id: gnu_verdef
          '-orig-id': SHT_GNU_verdef
        '1879048190':
          id: gnu_verneed
          '-orig-id': SHT_GNU_verneed
        '1879048191':
          id: gnu_versym
          '-orig-id': SHT_GNU_versym
      symbol_types:
        '0':
          id: no_type
          '-orig-id': STT_NOTYPE
        '1':
          id: data
          '-orig-id': STT_OBJECT
        '2':
          id: code
          '-orig-id': STT_FUNC
        '3':
          id: section
          '-orig-id': STT_SECTION
        '4':
          id: file
          '-orig-id': STT_FILE
        '5':
          id: common
          '-orig-id': STT_COMMON
        '10':
          id: amdgpu_hsa_kernel
          '-orig-id': STT_AMDGPU_HSA_KERNEL
      dynamic_tags:
        '0':
          id: last
          '-orig-id': DT_NULL
        '1':
          id: needed
          '-orig-id': DT_NEEDED
        '4':
          id: hash
          '-orig-id': DT_HASH
        '5':
          id: strtab
          '-orig-id': DT_STRTAB
        '6':
          id: symtab
          '-orig-id': DT_SYMTAB
        '7':
          id: rela
          '-orig-id': DT_RELA
        '8':
          id: relasz
          '-orig-id': DT_RELASZ
        '9':
          id: relaent
          '-orig-id': DT_RELAENT
        '10':
          id: strsz
          '-orig-id': DT_STRSZ
        '11':
          id: syment
          '-orig-id': DT_SYMENT
        '14':
          id: soname
          '-orig-id': DT_SONAME
        '15':
          id: rpath
          '-orig-id': DT_RPATH
        '29':
          id: runpath
          '-orig-id': DT_RUNPATH
        '30':
          id: flags
          '-orig-id': DT_FLAGS
        '1879047925':
          id: gnu_hash
          '-orig-id': DT_GNU_HASH
        '1879048187':
          id: flags_1
          '-orig-id': DT_FLAGS_1
  hip_fat_binary:
    meta:
      endian: le
    doc: >
      The content of the section `.hip_fatbin`. The linker joins one offload
      bundle

      for each translation unit, plain or compressed, and fills the gaps with
      zeros.

      Nothing lists the bundles, so each is found from the end of the one
      before.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
    seq:
      - id: bundles
        type: fat_bundle(_io.pos.as<u8>)
        repeat: eos
    types:
      fat_bundle:
        '-webide-representation': '{plain}{compressed}'
        params:
          - id: offset
            type: u8
            doc: Counts from the start of the section.
        seq:
          - id: plain
            size: extent.len_bundle
            type: offload_bundle
            if: not extent.is_compressed
          - id: compressed
            size: extent.len_bundle
            type: compressed_bundle
            if: extent.is_compressed
          - id: padding
            size: extent.len_padding
            valid:
              expr: _.length == 0 or _.max == 0
            doc: Usually up to a multiple of 4096 in the section, but not always.
        instances:
          extent:
            pos: offset.as<s8>
            type: fat_bundle_extent(offset.as<s8>)
          is_zstd:
            value: >-
              extent.is_compressed and compressed.header.method ==
              compressed_bundle::methods::zstd
          has_table:
            value: not is_zstd or compressed.has_zstd_bundle
          table:
            value: >-
              is_zstd ? compressed.zstd_bundle : extent.is_compressed ?
              compressed.bundle : plain
            if: has_table
            '-webide-parse-mode': lazy
            doc: The plain bundle, whether it is stored as it is or with zlib.
      fat_bundle_extent:
        doc: >-
          Reads ahead to learn where a bundle ends and where the next one
          starts.
        '-webide-representation': '{len_bundle:dec} bytes'
        params:
          - id: offset
            type: s8
        seq:
          - id: compressed_header
            type: ccob_header
            if: is_compressed
          - id: plain_header
            type: offload_bundle_header
            if: not is_compressed
          - id: check
            size: 0
            valid:
              expr: len_bundle > 0 and len_bundle <= _io.size - offset
            doc: Fails when the bundle is cut short.
        instances:
          magic:
            pos: offset
            size: '_io.size - offset < 4 ? _io.size - offset : 4'
          is_compressed:
            value: magic == [0x43, 0x43, 0x4f, 0x42]
          len_bundle:
            value: >-
              (not is_compressed ? plain_header.len_bundle.as<s8> :
              compressed_header.version == 1 ? _io.size - offset :
              compressed_header.total_size.as<s8>).as<s8>
            doc: >
              A compressed bundle of version 1 states no size. It gets the rest
              of

              the section, which hides any bundle after it.
          gap:
            pos: offset + len_bundle
            size: >-
              _io.size - offset - len_bundle < 65536 ? _io.size - offset -
              len_bundle : 65536
            terminator: 67
            doc: >
              Up to the letter C, which is the first byte of a compressed bundle
              and

              the third of a plain one. A gap of 64 KiB or more is an error.
          len_padding:
            value: 'gap.length - (gap.length >= 2 and gap.last == 0x5f ? 2 : 0)'
  hip_fat_wrapper:
    meta:
      endian: le
    doc: >
      One item of the section `.hipFatBinSegment` (`.hipFatB` in a PE image) on
      a

      64-bit host. Start-up code passes it to the HIP runtime.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/lib/CodeGen/CGCUDANV.cpp
    '-orig-id': __CudaFatBinaryWrapper
    '-webide-representation': '{magic}'
    seq:
      - id: raw_magic
        '-orig-id': magic
        size: 4
        doc: |
          `FPIH` as compiled; `HIPK` once kpack has moved the bundle out.
      - id: version
        '-orig-id': version
        type: u4
      - id: address
        '-orig-id': binary
        size: 8
        doc: Of the bundle. Often 0 in the file and supplied by a relocation.
      - id: kpack_index
        '-orig-id': dummy1
        type: u4
        doc: With `HIPK`, the number after `#` in the archive's key.
      - id: reserved1
        '-orig-id': dummy1
        size: 4
    instances:
      magic:
        value: raw_magic.to_s("ASCII")
      is_kpack:
        value: raw_magic == [0x48, 0x49, 0x50, 0x4b]
  host_binary:
    doc: >
      An ELF, PE or COFF file in which Clang has stored device code for HIP or

      OpenMP. Start at `offload_sections`. They are known by name, so a file
      whose

      section headers were stripped shows none.
    doc-ref:
      - >-
        https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/lib/CodeGen/CGCUDANV.cpp
      - >-
        https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/OffloadingDesign.rst
    seq:
      - id: elf
        type: elf_object
        if: is_elf
      - id: coff
        type: pe_coff
        if: not is_elf
    instances:
      magic:
        pos: 0
        size: 4
      is_elf:
        value: magic == [0x7f, 0x45, 0x4c, 0x46]
      section_search:
        type: host_section_search
      offload_sections:
        type: >-
          host_section(section_search.steps[section_search.last_index - (_index
          == 0 ? 0 : offload_sections[_index - 1].index + 1)].match_index)
        repeat: expr
        repeat-expr: section_search.num_matches
        doc: The sections that hold device code or refer to it, in table order.
    types:
      host_section_search:
        seq:
          - id: sections
            type: host_section(_index)
            repeat: expr
            repeat-expr: last_index + 1
            parent: _parent.as<host_binary>
          - id: steps
            type: >-
              search_step(last_index - _index, sections[last_index -
              _index].kind != host_section_kinds::other, _index == 0 ? 0 :
              steps[_index - 1].num_matches, _index == 0 ? 0 : steps[_index -
              1].match_index)
            repeat: expr
            repeat-expr: last_index + 1
        instances:
          last_index:
            value: >-
              (_parent.as<host_binary>.is_elf ?
              _parent.as<host_binary>.elf.num_sections :
              _parent.as<host_binary>.coff.num_sections) - 1
          num_matches:
            value: 'last_index < 0 ? 0 : steps.last.num_matches'
      host_section:
        '-webide-representation': '{name}'
        params:
          - id: index
            type: s4
            doc: In the file's section table, counting from 0.
        instances:
          name:
            value: >-
              _parent.as<host_binary>.is_elf ?
              _parent.as<host_binary>.elf.sections[index].name :
              _parent.as<host_binary>.coff.sections[index].name
          kind:
            value: >-
              name == ".hip_fatbin" or name == ".hip_fat" ?
              host_section_kinds::fat_binary : name == ".hipFatBinSegment" or
              name == ".hipFatB" ? host_section_kinds::fat_wrappers : name ==
              ".llvm.offloading" or name == ".llvm.of" or name ==
              ".llvm.offloading.relocatable" ?
              host_section_kinds::offload_binaries : name == ".rocm_kpack_ref"
              or name == ".kpackrf" ? host_section_kinds::kpack_reference :
              name.length > 24 and name.substring(0, 24) ==
              "__CLANG_OFFLOAD_BUNDLE__" ? host_section_kinds::bundle_entry :
              host_section_kinds::other
            doc: The short names are those of a PE image, which keeps 8 bytes.
          has_body:
            value: >-
              _parent.as<host_binary>.is_elf ?
              _parent.as<host_binary>.elf.sections[index].has_body :
              _parent.as<host_binary>.coff.sections[index].has_body
            doc: |
              False for the fat binary of a split debug file, and of an ELF file
              whose code kpack has moved out.
          body_range:
            type: >-
              checked_range( _parent.as<host_binary>.is_elf ?
              _parent.as<host_binary>.elf.sections[index].ofs_body :
              _parent.as<host_binary>.coff.sections[index].ofs_body,
              _parent.as<host_binary>.is_elf ?
              _parent.as<host_binary>.elf.sections[index].len_body :
              _parent.as<host_binary>.coff.sections[index].len_body.as<u8>, 1,
              _parent.as<host_binary>._io.size.as<u8>)
            if: has_body
          body:
            io: _parent.as<host_binary>._io
            pos: body_range.start
            size: body_range.size
            type:
              switch-on: kind
              cases:
                host_section_kinds::fat_binary: hip_fat_binary
                host_section_kinds::fat_wrappers: host_wrapper_table
                host_section_kinds::offload_binaries: offload_binary
                host_section_kinds::kpack_reference: msgpack_value
                host_section_kinds::bundle_entry: device_image
            if: has_body and kind != host_section_kinds::other
            parent: _parent.as<host_binary>
      host_wrapper_table:
        seq:
          - id: wrappers
            type: hip_fat_wrapper
            repeat: expr
            repeat-expr: _io.size / sizeof<hip_fat_wrapper>
    enums:
      host_section_kinds:
        '0': other
        '1':
          id: fat_binary
          doc: Offload bundles, as HIP writes them by default.
        '2':
          id: fat_wrappers
          doc: What start-up code registers with the HIP runtime.
        '3':
          id: offload_binaries
          doc: From OpenMP, and from HIP's new driver with `-fgpu-rdc`.
        '4':
          id: kpack_reference
          doc: >
            A map whose `kpack_search_paths` and `kernel_name` say where the
            code

            went. What remains of the fat binary in such a file is not to be
            read.
        '5':
          id: bundle_entry
          doc: >
            From `-fgpu-rdc` with the old driver: one image, whose entry ID is
            the

            rest of the section's name.
  kpack_archive:
    meta:
      endian: le
    doc: >
      Code objects that were split from their host libraries. A MessagePack
      table at

      the end maps a key (`lib/x.so#0`) and a target to an ordinal. With the
      scheme

      `none`, the table's `blobs` give each ordinal's offset and size. With

      `zstd-per-kernel`, its `zstd_offset` points at one frame for each ordinal.
    doc-ref:
      - >-
        https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/kpack.py
      - >-
        https://github.com/ROCm/rocm-kpack/blob/e3483286e751060b3a70b792792cc122632c66e8/python/rocm_kpack/compression.py
    seq:
      - id: header
        type: kpack_header
    instances:
      table:
        '-orig-id': toc
        pos: header.ofs_table.as<s8>
        type: msgpack_value
      scheme:
        '-orig-id': compression_scheme
        type: kpack_lookup(table, "compression_scheme", msgpack_value::kinds::text)
      is_zstd:
        value: scheme.value.text == "zstd-per-kernel"
      has_bodies:
        value: >-
          is_zstd ? _io.as<ide_stream>.has_zstd == true : scheme.value.text ==
          "none"
        doc: The code objects can be read where they are.
      num_bodies:
        value: 'not has_bodies ? 0 : is_zstd ? frame_list.frames.size : blobs.size'
        '-webide-parse-mode': lazy
      blob_list:
        '-orig-id': blobs
        type: kpack_lookup(table, "blobs", msgpack_value::kinds::array)
        if: scheme.value.text == "none"
      blobs:
        type: kpack_blob(_index)
        repeat: expr
        repeat-expr: blob_list.value.count
        if: scheme.value.text == "none"
      zstd_offset:
        '-orig-id': zstd_offset
        type: kpack_lookup(table, "zstd_offset", msgpack_value::kinds::integer)
        if: is_zstd
      zstd_size:
        '-orig-id': zstd_size
        type: kpack_lookup(table, "zstd_size", msgpack_value::kinds::integer)
        if: is_zstd
      frame_list_range:
        type: >-
          checked_range(zstd_offset.value.integer.as<u8>,
          zstd_size.value.integer.as<u8>, 1, _io.size.as<u8>)
        if: is_zstd
      frame_list:
        pos: frame_list_range.start
        size: frame_list_range.size
        type: kpack_frame_list
        if: is_zstd
    types:
      kpack_header:
        seq:
          - id: magic
            '-orig-id': MAGIC
            contents: KPAK
          - id: version
            '-orig-id': FORMAT_VERSION
            type: u4
            valid:
              eq: 1
          - id: ofs_table
            '-orig-id': toc_offset
            type: u8
            valid:
              min: 16
              max: _io.size.as<u8>
      kpack_frames_header:
        seq:
          - id: num_frames
            '-orig-id': num_kernels
            type: u4
            valid:
              max: (_io.size - _io.pos) / 4
      kpack_frame_header:
        seq:
          - id: len_frame
            '-orig-id': frame_size
            type: u4
            valid:
              max: _io.size - _io.pos
            doc: The zstd frame follows, and expands to a whole code object.
      kpack_frame_list:
        seq:
          - id: header
            type: kpack_frames_header
            parent: _parent.as<kpack_archive>
          - id: frames
            type: kpack_frame
            repeat: expr
            repeat-expr: header.num_frames
            doc: One for each ordinal.
            parent: _parent.as<kpack_archive>
      kpack_frame:
        doc: >
          Kaitai Struct cannot expand zstd: `softgpu-ksy extract FILE -o DIR`
          writes

          the code objects.
        '-webide-representation': >-
          {header.len_frame:dec} bytes of zstd. To expand it, run: softgpu-ksy
          extract FILE -o DIR
        seq:
          - id: header
            type: kpack_frame_header
            parent: _parent.as<kpack_archive>
          - id: body
            size: header.len_frame
            type: kpack_frame_body
            parent: _parent.as<kpack_archive>
      kpack_frame_body:
        seq:
          - id: data
            size-eos: true
            doc: The whole zstd frame.
        instances:
          zstd_header:
            pos: 0
            type: zstd_frame_header
          image:
            pos: 0
            size-eos: true
            type: device_image
            process: zstd
            if: _io.as<ide_stream>.has_zstd == true
      kpack_blob:
        '-webide-representation': ordinal {ordinal:dec}, {size.value} bytes
        params:
          - id: ordinal
            type: s4
        seq:
          - id: offset
            '-orig-id': offset
            type: >-
              kpack_lookup(_parent.as<kpack_archive>.blob_list.value.items[ordinal],
              "offset", msgpack_value::kinds::integer)
            doc: Counts from the start of the file.
            parent: _parent.as<kpack_archive>
          - id: size
            '-orig-id': size
            type: >-
              kpack_lookup(_parent.as<kpack_archive>.blob_list.value.items[ordinal],
              "size", msgpack_value::kinds::integer)
            parent: _parent.as<kpack_archive>
        instances:
          body_range:
            type: >-
              checked_range(offset.value.integer.as<u8>,
              size.value.integer.as<u8>, 1, _io.size.as<u8>)
          body:
            pos: body_range.start
            size: body_range.size
            type: device_image
      kpack_lookup:
        doc: Finds the value of a key that a MessagePack map must have.
        '-webide-representation': '{value}'
        params:
          - id: source
            type: msgpack_value
          - id: key
            type: str
          - id: kind
            type: u1
            enum: msgpack_value::kinds
        seq:
          - id: steps
            type: search_probe(_index, source.entries[_index].key.label == key)
            repeat: until
            repeat-until: _.is_match or _.index == source.count - 1
            if: has_keys
          - id: check
            size: 0
            valid:
              expr: has_keys and steps.last.is_match and value.kind == kind
            doc: Fails when the key is missing or its value is of another kind.
        instances:
          has_keys:
            value: source.kind == msgpack_value::kinds::map and source.count != 0
          value:
            value: source.entries[steps.last.index].value
  msgpack_value:
    meta:
      endian: be
    doc: >
      The encoding of AMDGPU metadata and of kpack's tables. This description
      keeps

      the tree shallow and gives each value a one-line summary. A program is
      better

      served by a MessagePack library, which is faster and limits nesting.
    doc-ref: >-
      https://github.com/msgpack/msgpack/blob/8aa09e2a6a9180a49fc62ecfefe149f063cc5e4b/spec.md
      Formats
    '-webide-representation': '{summary}{real}'
    seq:
      - id: tag
        type: u1
        valid:
          expr: _ != 0xc1
        doc: Selects the kind, and holds a small integer or count itself.
      - id: stored_count
        type:
          switch-on: tag
          cases:
            '196': u1
            '197': u2
            '198': u4
            '199': u1
            '200': u2
            '201': u4
            '217': u1
            '218': u2
            '219': u4
            '220': u2
            '221': u4
            '222': u2
            '223': u4
        valid:
          max: _io.size - _io.pos
        if: (tag >= 0xc4 and tag <= 0xc9) or (tag >= 0xd9 and tag <= 0xdf)
        doc: A `count` that the tag does not hold.
      - id: stored_unsigned
        type:
          switch-on: tag
          cases:
            '204': u1
            '205': u2
            '206': u4
            '207': u8
        if: tag >= 0xcc and tag <= 0xcf
        doc: JavaScript rounds it above 2^53.
      - id: stored_signed
        type:
          switch-on: tag
          cases:
            '208': s1
            '209': s2
            '210': s4
            '211': s8
        if: tag >= 0xd0 and tag <= 0xd3
        doc: The JavaScript runtime 0.11 misreads many values below -2^31.
      - id: real
        type:
          switch-on: tag
          cases:
            '202': f4
            '203': f8
        if: kind == kinds::real
        doc: IEEE 754, in single or double precision.
      - id: text
        size: count
        type: str
        encoding: UTF-8
        if: kind == kinds::text
        doc: Has no final NUL.
      - id: extension_type
        type: s1
        if: kind == kinds::extension
        doc: Applications define the values from 0 up; -1 is a timestamp.
      - id: data
        size: count
        if: kind == kinds::binary or kind == kinds::extension
        doc: MessagePack gives these bytes no meaning.
      - id: items
        type: msgpack_value
        repeat: expr
        repeat-expr: count
        if: kind == kinds::array
      - id: entries
        type: msgpack_entry
        repeat: expr
        repeat-expr: count
        if: kind == kinds::map
    instances:
      kind:
        value: >-
          tag < 0x80 or tag >= 0xe0 ? kinds::integer : tag < 0x90 or tag >= 0xde
          ? kinds::map : tag < 0xa0 or tag >= 0xdc ? kinds::array : tag < 0xc0
          or tag >= 0xd9 ? kinds::text : tag == 0xc0 ? kinds::nothing : tag <
          0xc4 ? kinds::boolean : tag < 0xc7 ? kinds::binary : tag < 0xca or tag
          >= 0xd4 ? kinds::extension : tag < 0xcc ? kinds::real : kinds::integer
      count:
        value: >-
          tag >= 0x80 and tag < 0xa0 ? tag % 16 : tag >= 0xa0 and tag < 0xc0 ?
          tag % 32 : tag >= 0xd4 and tag <= 0xd8 ? 1 << (tag - 0xd4) : (tag >=
          0xc4 and tag <= 0xc9) or (tag >= 0xd9 and tag <= 0xdf) ?
          stored_count.as<s4> : 0
        doc: Bytes of `text` or `data`, or the number of `items` or `entries`.
      integer:
        value: >-
          (tag < 0x80 ? tag : tag >= 0xe0 ? tag - 256 : tag < 0xd0 ?
          stored_unsigned.as<s8> : stored_signed).as<s8>
        if: kind == kinds::integer
        '-webide-parse-mode': lazy
      name_steps:
        type: search_probe(_index, entries[_index].key.label == ".name")
        repeat: until
        repeat-until: _.is_match or _.index == count - 1
        if: kind == kinds::map and count != 0
      has_name:
        value: kind == kinds::map and count != 0 and name_steps.last.is_match
        '-webide-parse-mode': lazy
      name:
        value: 'has_name ? entries[name_steps.last.index].value.label : ""'
        '-webide-parse-mode': lazy
        doc: In a map, such as a kernel's, the value of the key `.name`.
      label:
        value: >-
          kind == kinds::text ? text : kind == kinds::integer ? integer.to_s :
          kind == kinds::boolean ? (tag == 0xc3 ? "true" : "false") : kind ==
          kinds::nothing ? "nil" : kind == kinds::real ? "real" : kind ==
          kinds::map ? "map of " + count.to_s : kind == kinds::array ? "array of
          " + count.to_s : count.to_s + " bytes"
        '-webide-parse-mode': lazy
        doc: The value as text, without what it contains.
      summary:
        value: >-
          has_name ? "map for " + name : kind == kinds::array and count > 0 and
          count <= 3 and items[0].kind != kinds::map ? "[" + items[0].label +
          (count > 1 ? ", " + items[1].label : "") + (count > 2 ? ", " +
          items[2].label : "") + "]" : kind == kinds::real ? "" : label
        doc: |
          For display. A short array shows its items, and a map with the key
          `.name`, such as a kernel, shows that name. Empty for a real, which
          Kaitai Struct cannot turn into text.
    types:
      msgpack_entry:
        '-webide-representation': '{key}: {value}'
        seq:
          - id: key
            type: msgpack_value
            doc: Text, except in the register maps of PAL, whose keys are integers.
          - id: value
            type: msgpack_value
    enums:
      kinds:
        '0':
          id: nothing
          '-orig-id': Nil
        '1':
          id: boolean
          '-orig-id': Boolean
        '2':
          id: integer
          '-orig-id': Integer
        '3':
          id: real
          '-orig-id': Float
        '4':
          id: text
          '-orig-id': String
        '5':
          id: binary
          '-orig-id': Binary
        '6':
          id: array
          '-orig-id': Array
        '7':
          id: map
          '-orig-id': Map
        '8':
          id: extension
          '-orig-id': Extension
  offload_binary:
    meta:
      endian: le
    doc: >
      Device images with a string map each, as OpenMP and HIP's new driver put
      them

      in the section `.llvm.offloading`. Several binaries may sit back to back.
      All

      offsets count from the binary's own magic.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Object/OffloadBinary.h
    seq:
      - id: binaries
        type: offload_container(_io.pos.as<u8>)
        repeat: eos
    types:
      offload_container:
        '-orig-id': OffloadBinary
        '-webide-representation': '{entries:sep=; }'
        params:
          - id: offset
            type: u8
            doc: Of the magic, from the start of the section or file.
        seq:
          - id: header
            type: offload_header
            valid:
              expr: _.total_size <= _io.size.as<u8> - offset
          - id: data
            size: header.total_size - sizeof<offload_header>
            doc: Everything that the offsets point at.
          - id: padding
            size: gap.length
            valid:
              expr: _.length == 0 or _.max == 0
            doc: Zeros up to the next magic.
        instances:
          gap:
            pos: (offset + header.total_size).as<s8>
            size: >-
              _io.size.as<u8> - offset - header.total_size < 4096 ?
              _io.size.as<u8> - offset - header.total_size : 4096
            terminator: 16
            doc: Reads ahead to the first byte of the next magic.
          entries_range:
            type: >-
              checked_range(header.ofs_entries, header.num_entries,
              sizeof<offload_entry>, header.total_size)
          entries:
            pos: offset.as<s8> + entries_range.start
            type: offload_entry
            repeat: expr
            repeat-expr: entries_range.count.as<s4>
            '-webide-parse-mode': eager
      offload_header:
        '-orig-id': Header
        seq:
          - id: magic
            '-orig-id': Magic
            contents:
              - 16
              - 255
              - 16
              - 173
          - id: version
            '-orig-id': Version
            type: u4
            valid:
              any-of:
                - 1
                - 2
          - id: total_size
            '-orig-id': Size
            type: u8
            valid:
              min: 32
              max: _io.size.as<u8>
            doc: Includes this header.
          - id: ofs_entries
            '-orig-id': EntryOffset
            type: u8
            valid:
              min: 32
              max: total_size
          - id: entry_size_or_count
            '-orig-id': EntrySize
            type: u8
            doc: >
              In version 1 the size of the only entry. Version 2, which follows
              LLVM

              22, calls it EntriesCount.
        instances:
          num_entries:
            value: '(version == 1 ? 1 : entry_size_or_count).as<u8>'
      offload_entry:
        '-orig-id': Entry
        '-webide-representation': '{strings}'
        seq:
          - id: image_kind
            '-orig-id': TheImageKind
            type: u2
            doc: |
              0 none, 1 object, 2 bitcode, 3 cubin, 4 CUDA fat binary, 5 PTX, 6
              SPIR-V. A valid ELF may carry 0.
          - id: offload_kind
            '-orig-id': TheOffloadKind
            type: u2
            doc: >
              1 OpenMP, 2 CUDA, 8 SYCL. HIP is 3 in LLVM 19 and 4 in LLVM 22,
              under

              the same format version.
          - id: flags
            '-orig-id': Flags
            type: u4
          - id: ofs_strings
            '-orig-id': StringOffset
            type: u8
          - id: num_strings
            '-orig-id': NumStrings
            type: u8
          - id: ofs_image
            '-orig-id': ImageOffset
            type: u8
          - id: len_image
            '-orig-id': ImageSize
            type: u8
        instances:
          is_metadata_only:
            '-orig-id': OIF_Metadata
            value: (flags & 1) != 0
            doc: The entry has no image. Defined from version 2 on.
          strings_range:
            type: >-
              checked_range(ofs_strings, num_strings, (_parent.header.version ==
              1 ? 16 : 24).as<u8>, _parent.header.total_size)
          strings:
            pos: _parent.offset.as<s8> + strings_range.start
            type: offload_string(_parent.header.version)
            repeat: expr
            repeat-expr: num_strings.as<s4>
            '-webide-parse-mode': eager
          arch_steps:
            type: search_probe(_index, strings[_index].key == "arch")
            repeat: until
            repeat-until: _.is_match or _.index == strings.size - 1
            if: num_strings != 0
          arch:
            value: >-
              num_strings != 0 and arch_steps.last.is_match ?
              strings[arch_steps.last.index].value : ""
            '-webide-parse-mode': lazy
            doc: The target ID.
          image_range:
            type: checked_range(ofs_image, len_image, 1, _parent.header.total_size)
            if: len_image != 0
          image:
            pos: _parent.offset.as<s8> + image_range.start
            size: image_range.size
            type: device_image
            if: len_image != 0
      offload_string:
        '-orig-id': StringEntry
        doc: The usual keys are `triple` and `arch`, in either order.
        '-webide-representation': '{key}={value}'
        params:
          - id: version
            type: u4
        seq:
          - id: ofs_key
            '-orig-id': KeyOffset
            type: u8
            doc: The key ends with a NUL.
          - id: ofs_value
            '-orig-id': ValueOffset
            type: u8
            doc: In version 1 the value ends with a NUL.
          - id: len_value
            '-orig-id': ValueSize
            type: u8
            if: version >= 2
        instances:
          key_range:
            type: checked_range(ofs_key, 1, 1, _parent._parent.header.total_size)
          key:
            pos: _parent._parent.offset.as<s8> + key_range.start
            type: strz
            encoding: UTF-8
            '-webide-parse-mode': eager
          value_range:
            type: >-
              checked_range(ofs_value, (version == 1 ? 1 : len_value).as<u8>, 1,
              _parent._parent.header.total_size)
          terminated_value:
            pos: _parent._parent.offset.as<s8> + value_range.start
            type: strz
            encoding: UTF-8
            if: version == 1
          sized_value:
            pos: _parent._parent.offset.as<s8> + value_range.start
            size: value_range.size
            type: str
            encoding: UTF-8
            if: version != 1
          value:
            value: 'version == 1 ? terminated_value : sized_value'
  offload_bundle:
    meta:
      endian: le
    doc: >
      A table of entries, one for each target, followed by their bodies. It
      states

      no total size: it ends with the table or the furthest body, whichever is

      later. Only the bytes of a body say what it is; its ID does not.


      `offload_bundle_header` reads the table alone, and imports nothing.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
      Bundled Binary File Layout
    '-webide-representation': '{header.num_entries:dec} entries'
    seq:
      - id: header
        type: bundle_header
      - id: entries
        type: bundle_entry
        repeat: expr
        repeat-expr: header.num_entries.as<s8>
    types:
      bundle_header:
        seq:
          - id: magic
            '-orig-id': Magic String
            contents: __CLANG_OFFLOAD_BUNDLE__
          - id: num_entries
            '-orig-id': Number Of Bundle Entries
            type: u8
            valid:
              min: 0
              max: ((_io.size - _io.pos) / 24).as<u8>
      bundle_entry_header:
        seq:
          - id: ofs_body
            '-orig-id': Bundle Entry Code Object Offset
            type: u8
            doc: Counts from the bundle's magic.
          - id: len_body
            '-orig-id': Bundle Entry Code Object Size
            type: u8
            doc: 0 for the host entry of a HIP fat binary.
          - id: len_id
            '-orig-id': Bundle Entry ID Length
            type: u8
            valid:
              min: 0
              max: (_io.size - _io.pos).as<u8>
            doc: May count trailing NULs.
      bundle_entry:
        '-webide-representation': '{id}'
        seq:
          - id: header
            type: bundle_entry_header
          - id: id
            '-orig-id': Bundle Entry ID
            size: header.len_id
            type: str
            pad-right: 0
            encoding: UTF-8
            doc: >
              The offload kind, the triple and the target ID, joined by dashes,
              as

              in `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. The last two contain

              dashes themselves, and older triples have three fields, not four.
            doc-ref: >-
              https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
              Bundle Entry ID
        instances:
          body_range:
            type: >-
              checked_range(header.ofs_body, header.len_body, 1,
              _io.size.as<u8>)
            if: header.len_body != 0
          body:
            '-orig-id': Bundle Entry Code Object
            pos: body_range.start
            size: body_range.size
            type: device_image
            if: header.len_body != 0
  offload_bundle_header:
    meta:
      endian: le
    doc: >
      Clang joins the outputs of one translation unit for several targets into
      an

      offload bundle. HIP programs keep theirs in the section `.hip_fatbin`.
      This

      table starts the bundle, and says where the body for each target is.


      For a sample, run `clang -x hip --offload-device-only
      --offload-arch=gfx1100

      -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
    doc-ref: >-
      https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
      Bundled Binary File Layout
    '-webide-representation': '{num_entries:dec} entries, {len_bundle:dec} bytes'
    seq:
      - id: magic
        '-orig-id': Magic String
        contents: __CLANG_OFFLOAD_BUNDLE__
      - id: num_entries
        '-orig-id': Number Of Bundle Entries
        type: u8
        valid:
          min: 0
          max: ((_io.size - _io.pos) / 24).as<u8>
      - id: entries
        type: >-
          bundle_header_entry( _index != 0 ? entries[_index - 1].table_end : 32,
          _index != 0 ? entries[_index - 1].bodies_end : 0)
        repeat: expr
        repeat-expr: num_entries.as<s8>
    instances:
      len_bundle:
        value: >-
          num_entries == 0 ? 32.as<u8> : entries.last.bodies_end >
          entries.last.table_end ? entries.last.bodies_end :
          entries.last.table_end
        doc: >
          A bundle states no size. It ends with the table or with the furthest
          body,

          whichever is later.
    types:
      bundle_header_entry:
        '-webide-representation': '{id}'
        params:
          - id: previous_table_end
            type: u8
          - id: previous_bodies_end
            type: u8
        seq:
          - id: ofs_body
            '-orig-id': Bundle Entry Code Object Offset
            type: u8
            doc: Counts from the bundle's magic.
          - id: len_body
            '-orig-id': Bundle Entry Code Object Size
            type: u8
            doc: 0 for the host entry of a HIP fat binary.
          - id: len_id
            '-orig-id': Bundle Entry ID Length
            type: u8
            valid:
              min: 0
              max: (_io.size - _io.pos).as<u8>
            doc: May count trailing NULs.
          - id: id
            '-orig-id': Bundle Entry ID
            size: len_id
            type: str
            pad-right: 0
            encoding: UTF-8
            doc: >
              The offload kind, the triple and the target ID, joined by dashes,
              as

              in `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
            doc-ref: >-
              https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
              Bundle Entry ID
        instances:
          table_end:
            value: ((previous_table_end + 24).as<u8> + len_id.as<u8>).as<u8>
            doc: Where this entry ends, from the bundle's magic.
          body_end:
            value: (ofs_body + len_body).as<u8>
          bodies_end:
            value: >-
              len_body != 0 and body_end > previous_bodies_end ? body_end :
              previous_bodies_end
            doc: The furthest end of this body and all earlier ones.
  pe_coff:
    meta:
      endian: le
    doc: >
      The section table of a PE image, a COFF object or a bigobj, which is all
      that

      finding GPU code needs. `host_binary` gives the sections their meaning.
    doc-ref: https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
    seq:
      - id: dos
        type: dos_header
        if: is_image
      - id: bigobj
        type: bigobj_header
        if: is_bigobj
      - id: object_header
        type: coff_header
        valid:
          expr: >-
            _.machine == 0x8664 or _.machine == 0xaa64 or _.machine == 0xa641 or
            _.machine == 0xa64e or _.machine == 0x14c
        if: not is_image and not is_bigobj
        doc: An object has no magic, so a known machine stands in for one.
    instances:
      magic:
        pos: 0
        size: 2
      is_image:
        value: magic == [0x4d, 0x5a]
      is_bigobj:
        value: magic == [0, 0]
      pe_range:
        type: checked_range(dos.ofs_pe_header, 1, 24, _io.size.as<u8>)
        if: is_image
      pe:
        pos: pe_range.start
        type: pe_header
        if: is_image
      coff:
        value: 'is_image ? pe.coff : object_header'
        if: not is_bigobj
        '-webide-parse-mode': lazy
      sections_range:
        type: >-
          checked_range( is_bigobj ? 56 : (is_image ? pe_range.offset + 24 : 20)
          + coff.len_optional_header, is_bigobj ? bigobj.num_sections :
          coff.num_sections, 40, _io.size.as<u8>)
      num_sections:
        value: sections_range.count.as<s4>
      sections:
        pos: sections_range.start
        type: coff_section
        repeat: expr
        repeat-expr: num_sections
      has_strings:
        value: '(is_bigobj ? bigobj.ofs_symbols : coff.ofs_symbols) != 0'
      symbols_range:
        type: >-
          checked_range(is_bigobj ? bigobj.ofs_symbols : coff.ofs_symbols,
          is_bigobj ? bigobj.num_symbols : coff.num_symbols, (is_bigobj ? 20 :
          18).as<u8>, (_io.size - 4).as<u8>)
        if: has_strings
        doc: Leaves room for the size of the string table.
      strings_header:
        pos: symbols_range.start + symbols_range.size.as<s8>
        type: coff_strings_header
        valid:
          expr: >-
            _.total_size <= _io.size.as<u8> - symbols_range.offset -
            symbols_range.size
        if: has_strings
      strings:
        pos: symbols_range.start + symbols_range.size.as<s8>
        size: strings_header.total_size
        type: coff_string_table
        if: has_strings
    types:
      dos_header:
        '-orig-id': IMAGE_DOS_HEADER
        seq:
          - id: magic
            '-orig-id': e_magic
            contents: MZ
          - id: reserved1
            '-orig-id': e_cblp
            size: 58
            doc: Only DOS reads these fields.
          - id: ofs_pe_header
            '-orig-id': e_lfanew
            type: u4
      pe_header:
        '-orig-id': IMAGE_NT_HEADERS
        seq:
          - id: magic
            '-orig-id': Signature
            contents:
              - PE
              - 0
              - 0
          - id: coff
            '-orig-id': FileHeader
            type: coff_header
            parent: _parent.as<pe_coff>
      coff_header:
        '-orig-id': IMAGE_FILE_HEADER
        doc: The optional header follows, and then the section table.
        seq:
          - id: machine
            '-orig-id': Machine
            type: u2
            doc: >
              0x8664 for x86-64, 0xaa64 for ARM64, 0xa641 for ARM64EC, 0xa64e
              for

              ARM64X, 0x14c for x86.
          - id: num_sections
            '-orig-id': NumberOfSections
            type: u2
          - id: timestamp
            '-orig-id': TimeDateStamp
            type: u4
          - id: ofs_symbols
            '-orig-id': PointerToSymbolTable
            type: u4
            doc: >-
              0 when there is none. The string table follows the 18-byte
              symbols.
          - id: num_symbols
            '-orig-id': NumberOfSymbols
            type: u4
          - id: len_optional_header
            '-orig-id': SizeOfOptionalHeader
            type: u2
            doc: 0 in an object.
          - id: characteristics
            '-orig-id': Characteristics
            type: u2
      bigobj_header:
        '-orig-id': ANON_OBJECT_HEADER_BIGOBJ
        doc: >
          Import library members start with the same four bytes, so only the
          class

          ID tells a bigobj. The section table follows.
        doc-ref: >-
          https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/BinaryFormat/COFF.h
          BigObjHeader
        seq:
          - id: magic
            '-orig-id': Sig1
            contents:
              - 0
              - 0
              - 255
              - 255
          - id: version
            '-orig-id': Version
            type: u2
            valid:
              min: 2
          - id: machine
            '-orig-id': Machine
            type: u2
          - id: timestamp
            '-orig-id': TimeDateStamp
            type: u4
          - id: class_id
            '-orig-id': ClassID
            contents:
              - 199
              - 161
              - 186
              - 209
              - 238
              - 186
              - 169
              - 75
              - 175
              - 32
              - 250
              - 246
              - 106
              - 164
              - 220
              - 184
          - id: reserved1
            '-orig-id': unused1
            size: 16
          - id: num_sections
            '-orig-id': NumberOfSections
            type: u4
          - id: ofs_symbols
            '-orig-id': PointerToSymbolTable
            type: u4
            doc: The string table follows the 20-byte symbols.
          - id: num_symbols
            '-orig-id': NumberOfSymbols
            type: u4
      coff_section:
        '-orig-id': IMAGE_SECTION_HEADER
        '-webide-representation': '{name} ({len_body:dec} bytes)'
        seq:
          - id: short_name
            '-orig-id': Name
            size: 8
            terminator: 0
            doc: >
              An image cuts names to 8 bytes, so `.hip_fatbin` becomes
              `.hip_fat`.

              In an object, `/` and a decimal number, or `//` and a base-64 one,
              is

              an offset into the string table.
          - id: virtual_size
            '-orig-id': VirtualSize
            type: u4
            doc: In an image, the size without file padding. 0 in an object.
          - id: address
            '-orig-id': VirtualAddress
            type: u4
          - id: len_raw_data
            '-orig-id': SizeOfRawData
            type: u4
          - id: ofs_body
            '-orig-id': PointerToRawData
            type: u4
            doc: 0 when the section has no bytes in the file.
          - id: ofs_relocations
            '-orig-id': PointerToRelocations
            type: u4
          - id: ofs_line_numbers
            '-orig-id': PointerToLinenumbers
            type: u4
          - id: num_relocations
            '-orig-id': NumberOfRelocations
            type: u2
          - id: num_line_numbers
            '-orig-id': NumberOfLinenumbers
            type: u2
          - id: characteristics
            '-orig-id': Characteristics
            type: u4
        instances:
          has_long_name:
            value: >-
              _parent.as<pe_coff>.has_strings and short_name.length > 1 and
              short_name[0] == 0x2f
          name_digits:
            type: >-
              coff_base64_digit(short_name[_index + 2], _index == 0 ? 0 :
              name_digits[_index - 1].number)
            repeat: expr
            repeat-expr: short_name.length - 2
            if: has_long_name and short_name[1] == 0x2f
            parent: _parent.as<pe_coff>
          name_range:
            type: >-
              checked_range(short_name[1] == 0x2f and short_name.length > 2 ?
              name_digits.last.number : short_name.to_s("UTF-8").substring(1,
              short_name.length) .to_i.as<u8>, 1, 1,
              _parent.as<pe_coff>.strings._io.size.as<u8>)
            if: has_long_name
          long_name:
            io: _parent.as<pe_coff>.strings._io
            pos: name_range.start
            type: strz
            eos-error: false
            encoding: UTF-8
            if: has_long_name
          name:
            value: 'has_long_name ? long_name : short_name.to_s("UTF-8")'
          len_body:
            value: >-
              _parent.as<pe_coff>.is_image and virtual_size != 0 and
              virtual_size < len_raw_data ? virtual_size : len_raw_data
          has_body:
            value: ofs_body != 0 and len_body != 0
          body_range:
            type: checked_range(ofs_body, len_body.as<u8>, 1, _io.size.as<u8>)
            if: has_body
          body:
            pos: body_range.start
            size: body_range.size
            if: has_body
      coff_base64_digit:
        doc: The alphabet is that of RFC 4648, and the first digit is the highest.
        '-webide-representation': '{number:dec}'
        params:
          - id: letter
            type: u1
          - id: previous_number
            type: u8
        instances:
          number:
            value: >-
              (previous_number * 64 + (letter >= 0x61 ? letter - 0x61 + 26 :
              letter >= 0x41 ? letter - 0x41 : letter >= 0x30 ? letter - 0x30 +
              52 : letter == 0x2b ? 62 : 63).as<u8>).as<u8>
      coff_strings_header:
        seq:
          - id: total_size
            type: u4
            doc: Includes this field, from whose start names are addressed.
      coff_string_table:
        instances:
          strings:
            pos: 4
            type: strz
            eos-error: false
            encoding: UTF-8
            repeat: eos
  search_probe:
    doc: |
      Reads nothing. Repeat it until `is_match` or the table's end, and the last
      probe holds the first matching row.
    '-webide-representation': 'row {index:dec}: {is_match}'
    params:
      - id: index
        type: s4
      - id: is_match
        type: bool
  search_step:
    doc: >
      Kaitai Struct can neither search nor filter a list. A list of these steps
      does

      both and reads nothing: each looks at one row and takes over the result of
      the

      step before, so that the last step holds the answer.


      Steps that run from the last row to the first also filter. The step of a
      row

      then knows the nearest match at or after it, which chains the matches in
      table

      order.
    '-webide-representation': 'row {index:dec}: {is_match}'
    params:
      - id: index
        type: s4
        doc: The row that this step looks at.
      - id: is_match
        type: bool
      - id: previous_num_matches
        type: s4
      - id: previous_match_index
        type: s4
    instances:
      num_matches:
        value: 'previous_num_matches + (is_match ? 1 : 0)'
      match_index:
        value: 'is_match ? index : previous_match_index'
        doc: The row that matched most recently; 0 while none has.
  zstd_frame_header:
    meta:
      endian: le
      bit-endian: be
    doc: >
      Says how much memory a decoder needs. Compressed bundles and kpack
      archives

      hold such frames.
    doc-ref: https://www.rfc-editor.org/rfc/rfc8878#section-3.1.1.1
    seq:
      - id: magic
        '-orig-id': Magic_Number
        contents:
          - 40
          - 181
          - 47
          - 253
      - id: content_size_flag
        '-orig-id': Frame_Content_Size_Flag
        type: b2
      - id: is_single_segment
        '-orig-id': Single_Segment_Flag
        type: b1
        doc: The window is as large as the content.
      - id: reserved1
        '-orig-id': Reserved_Bit
        type: b2
        doc: The unused bit, then the reserved one.
      - id: has_checksum
        '-orig-id': Content_Checksum_Flag
        type: b1
      - id: dictionary_id_flag
        '-orig-id': Dictionary_ID_Flag
        type: b2
      - id: window_exponent
        '-orig-id': Exponent
        type: b5
        if: not is_single_segment
        doc: The window has 2^(10 + exponent) * (1 + mantissa / 8) bytes.
      - id: window_mantissa
        '-orig-id': Mantissa
        type: b3
        if: not is_single_segment
      - id: dictionary_id
        '-orig-id': Dictionary_ID
        size: 'dictionary_id_flag == 3 ? 4 : dictionary_id_flag'
      - id: content_size
        '-orig-id': Frame_Content_Size
        type:
          switch-on: content_size_flag.as<u1>
          cases:
            '0': u1
            '1': u2
            '2': u4
            '3': u8
        if: is_single_segment or content_size_flag != 0
        doc: The two-byte form stores the size less 256.
enums:
  file_kinds:
    '0': other
    '1': code_object
    '2': host
    '3': bundles
    '4': offload_binaries
    '5': archive
    '6': kpack
    '7': aks2
