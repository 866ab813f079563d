meta:
  id: amdgpu_code_object
  title: AMDGPU code object
  file-extension:
    - hsaco
    - co
  license: MIT
  ks-version: '0.11'
  imports:
    - amd_kernel_code
    - amdgpu_generation
    - amdgpu_kernel_descriptor
    - amdgpu_notes
    - checked_range
    - elf_object
    - msgpack_value
    - search_probe
    - search_step
doc: |
  An ELF file that holds the kernels for one AMD GPU target. The header names
  the target, notes describe the kernels, and each kernel has a descriptor that
  the hardware reads at launch. Start at `flags`, `note_areas` and `kernels`.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst ELF Code Object
-webide-representation: '{flags}'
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
    -webide-parse-mode: eager
  os_abi:
    -orig-id: EI_OSABI
    value: elf.os_abi
    enum: os_abis
  note_search:
    type: amdgpu_note_search
  note_areas:
    type: >-
      amdgpu_note_area(note_search.steps[note_search.last_index
      - (_index == 0 ? 0 : note_areas[_index - 1].index + 1)].match_index)
    repeat: expr
    repeat-expr: note_search.num_matches
    doc: |
      The note sections or, in a file without section headers, the note
      segments. A linked file has the same notes in both.
  kernel_search:
    type: amdgpu_kernel_search
  kernels:
    type: >-
      amdgpu_kernel(kernel_search.steps[kernel_search.last_index
      - (_index == 0 ? 0 : kernels[_index - 1].symbol_index + 1)].match_index)
    repeat: expr
    repeat-expr: kernel_search.num_matches
    doc: |
      In symbol table order. A loader finds kernels by their symbols too, so the
      list does not depend on the metadata notes.
types:
  amdgpu_flags:
    doc: |
      V4 and later give each feature two bits. V3, PAL, Mesa and V2 as clang 14
      writes it give each feature one bit, which is set for both on and any.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Header
    -webide-representation: '{processor}{features}'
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
        value: ((word >> 8) & 3).as<s4>
        enum: feature_states
        if: is_v4_layout
      sramecc:
        -orig-id: EF_AMDGPU_FEATURE_SRAMECC_V4
        value: ((word >> 10) & 3).as<s4>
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
      processor:
        -orig-id: EF_AMDGPU_MACH
        value: machine
        enum: processors
        doc: For a processor newer than this spec, only `machine` is of use.
      features:
        value: >-
          is_v4_layout
          ? (sramecc == feature_states::enabled ? ":sramecc+"
          : sramecc == feature_states::disabled ? ":sramecc-" : "")
          + (xnack == feature_states::enabled ? ":xnack+"
          : xnack == feature_states::disabled ? ":xnack-" : "")
          : (is_xnack_v3 == true ? "+xnack" : "")
          + (is_sramecc_v3 == true ? "+sram-ecc" : "")
        doc: What follows the processor in a target ID of this version.
        doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Target ID
      generation_search:
        type: amdgpu_generation(machine.as<u1>)
      generation:
        value: generation_search.number
        doc: |
          The parameter of `amdgpu_kernel_descriptor`; 0 where the layout is not
          known.
  amdgpu_note_search:
    seq:
      - id: steps
        type: >-
          search_step(last_index - _index,
          _root.elf.num_sections != 0
          ? _root.elf.sections[last_index - _index].kind
          == elf_object::section_types::note
          : _root.elf.segments[last_index - _index].kind
          == elf_object::segment_types::note,
          _index == 0 ? 0 : steps[_index - 1].num_matches,
          _index == 0 ? 0 : steps[_index - 1].match_index)
        repeat: expr
        repeat-expr: last_index + 1
    instances:
      last_index:
        value: >-
          (_root.elf.num_sections != 0 ? _root.elf.num_sections
          : _root.elf.num_segments) - 1
      num_matches:
        value: 'last_index < 0 ? 0 : steps.last.num_matches'
  amdgpu_note_area:
    -webide-representation: '{name}'
    params:
      - id: index
        type: s4
        doc: Of the section or the segment.
    instances:
      is_section:
        value: _root.elf.num_sections != 0
      name:
        value: 'is_section ? _root.elf.sections[index].name : "PT_NOTE"'
      body_range:
        type: >-
          checked_range(
          is_section ? _root.elf.sections[index].ofs_body
          : _root.elf.segments[index].ofs_body,
          is_section ? _root.elf.sections[index].len_body
          : _root.elf.segments[index].len_body, 1, _root.elf.len_file)
      body:
        pos: body_range.start
        size: body_range.size
        type: amdgpu_notes(_root.elf.is_le)
  amdgpu_kernel_search:
    seq:
      - id: symbols
        type: amdgpu_symbol_test(_index)
        repeat: expr
        repeat-expr: last_index + 1
      - id: steps
        type: >-
          search_step(last_index - _index,
          symbols[last_index - _index].is_kernel,
          _index == 0 ? 0 : steps[_index - 1].num_matches,
          _index == 0 ? 0 : steps[_index - 1].match_index)
        repeat: expr
        repeat-expr: last_index + 1
    instances:
      last_index:
        value: _root.elf.symbol_search.num_symbols - 1
      num_matches:
        value: 'last_index < 0 ? 0 : steps.last.num_matches'
  amdgpu_symbol_test:
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Symbols
    -webide-representation: '{is_kernel}'
    params:
      - id: index
        type: s4
    instances:
      symbol:
        value: _root.elf.symbol_table.symbols[index].as<elf_object::elf_symbol>
        -webide-parse-mode: lazy
      is_kernel:
        value: >-
          symbol.section_index != 0
          and (symbol.section_index < 0xff00 or symbol.section_index == 0xffff)
          and (symbol.kind == elf_object::symbol_types::amdgpu_hsa_kernel
          or (symbol.name.length > 3 and symbol.name.substring(
          symbol.name.length - 3, symbol.name.length) == ".kd"))
  amdgpu_kernel:
    # The name comes last, because a mangled one is wider than the window.
    -webide-representation: '{summary}: {name}'
    params:
      - id: symbol_index
        type: s4
    instances:
      symbol:
        value: >-
          _root.elf.symbol_table.symbols[symbol_index]
          .as<elf_object::elf_symbol>
        -webide-parse-mode: lazy
      is_legacy:
        value: symbol.kind == elf_object::symbol_types::amdgpu_hsa_kernel
        doc: V1, V2 and Mesa kernels have a `legacy_header` and no `descriptor`.
      name:
        value: >-
          is_legacy ? symbol.name
          : symbol.name.substring(0, symbol.name.length - 3)
      place:
        type: 'amdgpu_symbol_place(symbol_index, (is_legacy ? 256 : 64).as<u8>)'
      descriptor:
        pos: place.offset
        size: 64
        type: amdgpu_kernel_descriptor(_root.flags.generation.as<u1>)
        if: not is_legacy
      legacy_header:
        pos: place.offset
        size: 256
        type: amd_kernel_code(_root.flags.generation.as<u1>)
        if: is_legacy
      metadata_steps:
        type: amdgpu_area_search(_index, name)
        repeat: until
        repeat-until: _.is_found or _.index == _root.note_areas.size - 1
        if: _root.note_areas.size != 0
      has_metadata:
        value: _root.note_areas.size != 0 and metadata_steps.last.is_found
        -webide-parse-mode: lazy
      metadata:
        value: metadata_steps.last.steps.last.metadata
        if: has_metadata
        -webide-parse-mode: lazy
        doc: |
          The map in `amdhsa.kernels` whose `.name` is this kernel's, in code
          object V3 and later. It has the arguments, and the registers in use.
      summary:
        value: >-
          is_legacy
          ? f"{legacy_header.workitem_vgpr_count} VGPRs, "
          + f"{legacy_header.wavefront_sgpr_count} SGPRs, "
          + f"LDS {legacy_header.workgroup_group_segment_byte_size}"
          : (descriptor.generation == 0 ? ""
          : descriptor.generation >= 100
          ? f"{descriptor.vgprs_allocated} VGPRs allocated, "
          : f"{descriptor.vgprs_allocated} VGPRs and "
          + f"{descriptor.sgprs_allocated} SGPRs allocated, ")
          + f"LDS {descriptor.group_segment_fixed_size}"
        doc: For display.
      entry_search:
        type: amdgpu_entry_search(place.section_index, symbol.value + 16)
        if: >-
          not is_legacy and _root.elf.num_sections != 0
          and _root.elf.header.kind == elf_object::file_types::rel
      entry_address:
        value: >-
          (is_legacy
          ? symbol.value.as<s8> + legacy_header.kernel_code_entry_byte_offset
          : _root.elf.num_sections != 0
          and _root.elf.header.kind == elf_object::file_types::rel
          and entry_search.is_found ? entry_search.entry_address
          : symbol.value.as<s8> + descriptor.kernel_code_entry_byte_offset
          ).as<s8>
        -webide-parse-mode: lazy
        doc: |
          Of the first instruction; in a relocatable file, an offset into its
          section.
      function_steps:
        type: >-
          search_probe(_index,
          _root.elf.symbol_table.symbols[_index].name == name)
        repeat: until
        repeat-until: >-
          _.is_match or _.index == _root.elf.symbol_search.num_symbols - 1
      len_code:
        value: >-
          (is_legacy
          ? symbol.size.as<s8> - legacy_header.kernel_code_entry_byte_offset
          : function_steps.last.is_match
          ? _root.elf.symbol_table.symbols[function_steps.last.index]
          .size.as<s8> : 0).as<s8>
        -webide-parse-mode: lazy
        doc: |
          From the symbol that has the kernel's name. Not above 0 if there is no
          such symbol, or it states no size.
      function_place:
        type: >-
          amdgpu_symbol_place(function_steps.last.index,
          _root.elf.symbol_table.symbols[function_steps.last.index].size)
        valid:
          expr: len_code <= _.size.as<s8>
        if: len_code > 0
      code:
        pos: function_place.offset + function_place.size.as<s8> - len_code
        size: len_code
        if: len_code > 0
        doc: The machine code, without the functions that it calls.
  amdgpu_symbol_place:
    doc: Finds the bytes of a symbol in the file.
    -webide-representation: '{offset}'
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
            symbol.section_index != 0xffff
            or (_root.elf.symbol_search.has_extended_indexes and symbol_index
            < _root.elf.symbol_search.extended_indexes.words.size)
        if: _root.elf.num_sections != 0
        doc: Fails when an extended section index is missing.
      - id: index_range
        type: >-
          checked_range(section_index.as<u8>, 1, 1,
          _root.elf.num_sections.as<u8>)
        valid:
          expr: _root.elf.sections[section_index].has_body
        if: _root.elf.num_sections != 0
      - id: range_in_section
        type: >-
          checked_range(symbol.value
          - (_root.elf.header.kind == elf_object::file_types::rel
          ? 0 : _root.elf.sections[section_index].address), size, 1,
          _root.elf.sections[section_index].body_range.size)
        if: _root.elf.num_sections != 0
      - id: range_in_segment
        type: checked_range(0, size, 1, symbol.address_search.len_rest)
        if: _root.elf.num_sections == 0
    instances:
      symbol:
        value: >-
          _root.elf.symbol_table.symbols[symbol_index]
          .as<elf_object::elf_symbol>
        -webide-parse-mode: lazy
      section_index:
        value: >-
          (symbol.section_index == 0xffff and _root.elf.num_sections != 0
          ? _root.elf.symbol_search.extended_indexes.words[symbol_index].value
          : symbol.section_index).as<s4>
      offset:
        value: >-
          (_root.elf.num_sections != 0
          ? _root.elf.sections[section_index].body_range.start
          + range_in_section.start
          : symbol.address_search.offset).as<s8>
  amdgpu_entry_search:
    doc: |
      Finds the relocation that fills in a descriptor's entry offset. The offset
      counts from the descriptor and the field is 16 bytes into it, so the
      addend is 16 more than the entry.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Relocation Records
    params:
      - id: section_index
        type: s4
      - id: place
        type: u8
    seq:
      - id: section_steps
        type: >-
          search_probe(_index,
          _root.elf.sections[_index].kind == elf_object::section_types::rela
          and _root.elf.sections[_index].info == section_index
          and _root.elf.sections[_index].has_body)
        repeat: until
        repeat-until: _.is_match or _.index == _root.elf.num_sections - 1
      - id: steps
        type: >-
          search_probe(_index, table.relocations[_index].place == place
          and table.relocations[_index].relocation_type
          == relocation_types::rel64.to_i)
        repeat: until
        repeat-until: _.is_match or _.index == table.relocations.size - 1
        if: section_steps.last.is_match
      - id: symbol_range
        type: >-
          checked_range(table.relocations[steps.last.index].symbol_index.as<u8>,
          1, 1, _root.elf.symbol_search.num_symbols.as<u8>)
        if: is_found
    instances:
      table:
        value: >-
          _root.elf.sections[section_steps.last.index]
          .body.as<elf_object::elf_relocation_table>
        if: section_steps.last.is_match
        -webide-parse-mode: lazy
      is_found:
        value: section_steps.last.is_match and steps.last.is_match
      entry_address:
        value: >-
          (_root.elf.symbol_table.symbols[symbol_range.offset.as<s4>]
          .value.as<s8> + table.relocations[steps.last.index].addend - 16
          ).as<s8>
        if: is_found
  amdgpu_area_search:
    doc: Looks for a kernel's metadata in each note of one area.
    -webide-representation: 'area {index:dec}: {is_found}'
    params:
      - id: index
        type: s4
      - id: name
        type: str
    seq:
      - id: steps
        type: >-
          amdgpu_metadata_search(_index, name,
          _root.note_areas[index].body.notes[_index])
        repeat: until
        repeat-until: _.is_found or _.index == num_notes - 1
        if: num_notes != 0
    instances:
      num_notes:
        value: _root.note_areas[index].body.notes.size
      is_found:
        value: num_notes != 0 and steps.last.is_found
  amdgpu_metadata_search:
    doc: Looks for a kernel's metadata in one note.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst Code Object V3 Metadata
    -webide-representation: 'note {index:dec}: {is_found}'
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
          search_probe(_index, map.entries[_index].key.label == "amdhsa.kernels"
          and map.entries[_index].value.kind == msgpack_value::kinds::array
          and map.entries[_index].value.count != 0)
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
          note.kind == amdgpu_notes::note_types::amdgpu_metadata
          and map.kind == msgpack_value::kinds::map and map.count != 0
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
      -orig-id:
        - EF_AMDGPU_FEATURE_SRAMECC_UNSUPPORTED_V4
        - EF_AMDGPU_FEATURE_XNACK_UNSUPPORTED_V4
    1:
      id: either
      -orig-id:
        - EF_AMDGPU_FEATURE_SRAMECC_ANY_V4
        - EF_AMDGPU_FEATURE_XNACK_ANY_V4
    2:
      id: disabled
      -orig-id:
        - EF_AMDGPU_FEATURE_SRAMECC_OFF_V4
        - EF_AMDGPU_FEATURE_XNACK_OFF_V4
    3:
      id: enabled
      -orig-id:
        - EF_AMDGPU_FEATURE_SRAMECC_ON_V4
        - EF_AMDGPU_FEATURE_XNACK_ON_V4
  processors:
    0x00:
      id: no_processor
      -orig-id: EF_AMDGPU_MACH_NONE
    0x01:
      id: r600
      -orig-id: EF_AMDGPU_MACH_R600_R600
    0x02:
      id: r630
      -orig-id: EF_AMDGPU_MACH_R600_R630
    0x03:
      id: rs880
      -orig-id: EF_AMDGPU_MACH_R600_RS880
    0x04:
      id: rv670
      -orig-id: EF_AMDGPU_MACH_R600_RV670
    0x05:
      id: rv710
      -orig-id: EF_AMDGPU_MACH_R600_RV710
    0x06:
      id: rv730
      -orig-id: EF_AMDGPU_MACH_R600_RV730
    0x07:
      id: rv770
      -orig-id: EF_AMDGPU_MACH_R600_RV770
    0x08:
      id: cedar
      -orig-id: EF_AMDGPU_MACH_R600_CEDAR
    0x09:
      id: cypress
      -orig-id: EF_AMDGPU_MACH_R600_CYPRESS
    0x0a:
      id: juniper
      -orig-id: EF_AMDGPU_MACH_R600_JUNIPER
    0x0b:
      id: redwood
      -orig-id: EF_AMDGPU_MACH_R600_REDWOOD
    0x0c:
      id: sumo
      -orig-id: EF_AMDGPU_MACH_R600_SUMO
    0x0d:
      id: barts
      -orig-id: EF_AMDGPU_MACH_R600_BARTS
    0x0e:
      id: caicos
      -orig-id: EF_AMDGPU_MACH_R600_CAICOS
    0x0f:
      id: cayman
      -orig-id: EF_AMDGPU_MACH_R600_CAYMAN
    0x10:
      id: turks
      -orig-id: EF_AMDGPU_MACH_R600_TURKS
    0x20:
      id: gfx600
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX600
    0x21:
      id: gfx601
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX601
    0x22:
      id: gfx700
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX700
    0x23:
      id: gfx701
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX701
    0x24:
      id: gfx702
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX702
    0x25:
      id: gfx703
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX703
    0x26:
      id: gfx704
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX704
    0x28:
      id: gfx801
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX801
    0x29:
      id: gfx802
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX802
    0x2a:
      id: gfx803
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX803
    0x2b:
      id: gfx810
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX810
    0x2c:
      id: gfx900
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX900
    0x2d:
      id: gfx902
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX902
    0x2e:
      id: gfx904
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX904
    0x2f:
      id: gfx906
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX906
    0x30:
      id: gfx908
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX908
    0x31:
      id: gfx909
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX909
    0x32:
      id: gfx90c
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX90C
    0x33:
      id: gfx1010
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1010
    0x34:
      id: gfx1011
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1011
    0x35:
      id: gfx1012
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1012
    0x36:
      id: gfx1030
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1030
    0x37:
      id: gfx1031
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1031
    0x38:
      id: gfx1032
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1032
    0x39:
      id: gfx1033
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1033
    0x3a:
      id: gfx602
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX602
    0x3b:
      id: gfx705
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX705
    0x3c:
      id: gfx805
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX805
    0x3d:
      id: gfx1035
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1035
    0x3e:
      id: gfx1034
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1034
    0x3f:
      id: gfx90a
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX90A
    0x40:
      id: gfx940
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX940
    0x41:
      id: gfx1100
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1100
    0x42:
      id: gfx1013
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1013
    0x43:
      id: gfx1150
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1150
    0x44:
      id: gfx1103
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1103
    0x45:
      id: gfx1036
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1036
    0x46:
      id: gfx1101
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1101
    0x47:
      id: gfx1102
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1102
    0x48:
      id: gfx1200
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1200
    0x49:
      id: gfx1250
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1250
    0x4a:
      id: gfx1151
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1151
    0x4b:
      id: gfx941
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX941
    0x4c:
      id: gfx942
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX942
    0x4e:
      id: gfx1201
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1201
    0x4f:
      id: gfx950
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX950
    0x50:
      id: gfx1310
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1310
    0x51:
      id: gfx9_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX9_GENERIC
    0x52:
      id: gfx10_1_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX10_1_GENERIC
    0x53:
      id: gfx10_3_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX10_3_GENERIC
    0x54:
      id: gfx11_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX11_GENERIC
    0x55:
      id: gfx1152
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1152
    0x57:
      id: gfx1154
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1154
    0x58:
      id: gfx1153
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1153
    0x59:
      id: gfx12_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX12_GENERIC
    0x5a:
      id: gfx1251
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1251
    0x5b:
      id: gfx12_5_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX12_5_GENERIC
    0x5c:
      id: gfx1172
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1172
    0x5d:
      id: gfx1170
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1170
    0x5e:
      id: gfx1171
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX1171
    0x5f:
      id: gfx9_4_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX9_4_GENERIC
    0x62:
      id: gfx11_7_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX11_7_GENERIC
    0x63:
      id: gfx13_generic
      -orig-id: EF_AMDGPU_MACH_AMDGCN_GFX13_GENERIC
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
