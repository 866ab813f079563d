meta:
  id: elf_object
  title: Executable and Linkable Format (ELF)
  file-extension:
    - o
    - so
  xref:
    justsolve: Executable_and_Linkable_Format
    wikidata: Q1343830
  license: MIT
  ks-version: '0.11'
  imports:
    - checked_range
doc: |
  The tables of an ELF file of either class and byte order. They carry both the
  host programs that embed GPU code and the AMDGPU code objects themselves.
  `host_binary` and `amdgpu_code_object` give the contents their meaning.
doc-ref: https://www.sco.com/developers/gabi/2012-12-31/contents.html
-webide-representation: '{header}'
seq:
  - id: magic
    -orig-id: EI_MAG0
    contents: [0x7f, ELF]
  - id: elf_class
    -orig-id: EI_CLASS
    type: u1
    valid:
      any-of: [1, 2]
    doc: 1 for 32-bit addresses and offsets, 2 for 64-bit ones.
  - id: byte_order
    -orig-id: EI_DATA
    type: u1
    valid:
      any-of: [1, 2]
    doc: 1 for little-endian, 2 for big-endian.
  - id: ident_version
    -orig-id: EI_VERSION
    type: u1
  - id: os_abi
    -orig-id: EI_OSABI
    type: u1
    doc: Values from 64 up depend on the machine.
  - id: abi_version
    -orig-id: EI_ABIVERSION
    type: u1
    doc: Its meaning depends on `os_abi`.
  - id: reserved1
    -orig-id: EI_PAD
    size: 7
  - id: header
    -orig-id: Elf_Ehdr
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
      checked_range(header.ofs_sections, 1, (is_64 ? 64 : 40).as<u8>, len_file)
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
      checked_range(header.ofs_sections,
      header.num_sections == 0 ? first_section.len_body : header.num_sections,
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
      elf_linked_strings(header.names_section_index == 0xffff
      ? first_section.link : header.names_section_index)
    if: num_sections != 0 and header.names_section_index != 0
  segments_range:
    type: >-
      checked_range(header.ofs_segments,
      header.num_segments == 0xffff and num_sections != 0
      ? first_section.info : header.num_segments,
      (is_64 ? 56 : 32).as<u8>, len_file)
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
    -webide-parse-mode: lazy
    doc: The symbols that a loader or, failing that, a linker would use.
types:
  elf_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.eheader.html
    -webide-representation: '{machine_kind} {kind}'
    seq:
      - id: file_type
        -orig-id: e_type
        type: u2
        doc: See the enum `file_types`.
      - id: machine
        -orig-id: e_machine
        type: u2
        doc: See the enum `machines`.
      - id: version
        -orig-id: e_version
        type: u4
      - id: entry_address
        -orig-id: e_entry
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: ofs_segments
        -orig-id: e_phoff
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: 0 when there is no program header table.
      - id: ofs_sections
        -orig-id: e_shoff
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: 0 when there is no section header table.
      - id: flags
        -orig-id: e_flags
        type: u4
        doc: Specific to the machine.
      - id: len_header
        -orig-id: e_ehsize
        type: u2
        doc: Minimal writers leave it 0, so nothing relies on it.
      - id: len_segment
        -orig-id: e_phentsize
        type: u2
        doc: Size of one program header.
      - id: num_segments
        -orig-id: e_phnum
        type: u2
        doc: 0xffff means that the count is the `info` of section 0.
      - id: len_section
        -orig-id: e_shentsize
        type: u2
        doc: Size of one section header.
      - id: num_sections
        -orig-id: e_shnum
        type: u2
        doc: |
          0 in a file that has a section table means that the count is the
          `len_body` of section 0.
      - id: names_section_index
        -orig-id: e_shstrndx
        type: u2
        doc: |
          The section that holds the section names. 0xffff means that the index
          is the `link` of section 0.
    instances:
      kind:
        value: file_type
        enum: file_types
      machine_kind:
        value: machine
        enum: machines
  elf_segment:
    -orig-id: Elf_Phdr
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.pheader.html
    -webide-representation: '{kind}, {len_body:dec} bytes at {ofs_body}'
    seq:
      - id: segment_type
        -orig-id: p_type
        type: u4
        doc: See the enum `segment_types`.
      - id: flags64
        -orig-id: p_flags
        type: u4
        if: _root.is_64
      - id: ofs_body
        -orig-id: p_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: address
        -orig-id: p_vaddr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: physical_address
        -orig-id: p_paddr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: len_body
        -orig-id: p_filesz
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: memory_size
        -orig-id: p_memsz
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: flags32
        -orig-id: p_flags
        type: u4
        if: not _root.is_64
      - id: alignment
        -orig-id: p_align
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
    instances:
      kind:
        value: segment_type
        enum: segment_types
      body_range:
        type: checked_range(ofs_body, len_body, 1, _root.len_file)
        if: len_body != 0
      body:
        io: _root._io
        pos: body_range.start
        size: body_range.size
        type:
          switch-on: kind
          cases:
            segment_types::dynamic: elf_dynamic_table
        if: len_body != 0
  elf_section:
    -orig-id: Elf_Shdr
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.sheader.html
    -webide-representation: '{name} ({kind}, {len_body:dec} bytes)'
    seq:
      - id: ofs_name
        -orig-id: sh_name
        type: u4
        doc: Counts from the start of the section that holds the names.
      - id: section_type
        -orig-id: sh_type
        type: u4
        doc: See the enum `section_types`.
      - id: flags
        -orig-id: sh_flags
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: |
          Code object V1 adds 0x100000 (HSA_GLOBAL), 0x200000 (HSA_READONLY),
          0x400000 (HSA_CODE) and 0x800000 (HSA_AGENT).
      - id: address
        -orig-id: sh_addr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: ofs_body
        -orig-id: sh_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: Meaningless in a NOBITS section, which has no bytes in the file.
      - id: len_body
        -orig-id: sh_size
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: link
        -orig-id: sh_link
        type: u4
        doc: |
          Index of a symbol table's strings, or of a relocation table's symbols.
      - id: info
        -orig-id: sh_info
        type: u4
        doc: In a relocation table, the index of the section that it patches.
      - id: alignment
        -orig-id: sh_addralign
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: len_entry
        -orig-id: sh_entsize
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
    instances:
      kind:
        value: section_type
        enum: section_types
      stored_name:
        io: _root.section_names.strings._io
        pos: ofs_name
        type: strz
        eos-error: false
        encoding: UTF-8
        valid:
          expr: ofs_name < _root.section_names.strings_range.size
        if: _root.header.names_section_index != 0
      name:
        value: '_root.header.names_section_index == 0 ? "" : stored_name'
      has_body:
        value: >-
          kind != section_types::unused and kind != section_types::nobits
          and len_body != 0
      is_symbol_table:
        value: kind == section_types::symtab or kind == section_types::dynsym
      body_range:
        type: checked_range(ofs_body, len_body, 1, _root.len_file)
        valid:
          expr: >-
            len_body.as<s8> % (is_symbol_table ? _root.len_symbol
            : kind == section_types::rela ? 3 * _root.len_word
            : kind == section_types::rel ? 2 * _root.len_word
            : kind == section_types::symtab_shndx ? 4 : 1) == 0
        if: has_body
      linked_strings:
        type: elf_linked_strings(link)
        if: is_symbol_table
      body:
        io: _root._io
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
  elf_linked_strings:
    doc: The string table in the section that an index names.
    params:
      - id: index
        type: u4
    seq:
      - id: index_range
        type: checked_range(index, 1, 1, _root.num_sections.as<u8>)
      - id: strings_range
        type: >-
          checked_range(_root.sections[index.as<s4>].ofs_body,
          _root.sections[index.as<s4>].len_body, 1, _root.len_file)
    instances:
      strings:
        io: _root._io
        pos: strings_range.start
        size: strings_range.size
        type: elf_string_table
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
        io: _root._io
        pos: ofs_names.as<s8>
        size: len_names
        type: elf_string_table
  elf_symbol:
    -orig-id: Elf_Sym
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: The two classes order the fields differently.
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.symtab.html
    -webide-representation: '{name} ({kind})'
    seq:
      - id: ofs_name
        -orig-id: st_name
        type: u4
        doc: Counts from the start of the linked string table.
      - id: value32
        -orig-id: st_value
        type: u4
        if: not _root.is_64
      - id: size32
        -orig-id: st_size
        type: u4
        if: not _root.is_64
      - id: info
        -orig-id: st_info
        type: u1
        doc: The binding in the high four bits, the type in the low four.
      - id: other
        -orig-id: st_other
        type: u1
        doc: The visibility in the low two bits.
      - id: section_index
        -orig-id: st_shndx
        type: u2
        doc: |
          0 for an undefined symbol. 0xffff means that the index is in the
          SYMTAB_SHNDX section; other values from 0xff00 up name no section.
      - id: value64
        -orig-id: st_value
        type: u8
        if: _root.is_64
      - id: size64
        -orig-id: st_size
        type: u8
        if: _root.is_64
    instances:
      value:
        value: '(_root.is_64 ? value64 : value32).as<u8>'
        doc: An address; in a relocatable file, an offset into the section.
      size:
        value: '(_root.is_64 ? size64 : size32).as<u8>'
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
        -webide-parse-mode: eager
      address_search:
        io: _root._io
        pos: _root.segments_range.start
        size: _root.segments_range.size
        type: elf_address_search(value)
        if: _root.num_sections == 0
        doc: Finds the symbol's bytes in a file without section headers.
  elf_relocation_table:
    params:
      - id: has_addends
        type: bool
    seq:
      - id: relocations
        type: elf_relocation(has_addends)
        repeat: eos
  elf_relocation:
    -orig-id: Elf_Rela
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: |
      `r_info` is read as two fields, so that no expression needs 64 bits.
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch4.reloc.html
    -webide-representation: >-
      type {relocation_type:dec} at {place}, symbol {symbol_index:dec}
    params:
      - id: has_addend
        type: bool
    seq:
      - id: place
        -orig-id: r_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: |
          The address to patch; in a relocatable file, an offset into the
          section.
      - id: info_first
        -orig-id: r_info
        type: u4
      - id: info_second
        -orig-id: r_info
        type: u4
        if: _root.is_64
      - id: addend
        -orig-id: r_addend
        type:
          switch-on: _root.is_64
          cases:
            false: s4
            true: s8
        if: has_addend
    instances:
      symbol_index:
        value: >-
          _root.is_64 ? (_root.is_le ? info_second : info_first)
          : info_first / 256
      relocation_type:
        value: >-
          _root.is_64 ? (_root.is_le ? info_first : info_second)
          : info_first & 0xff
        doc: |
          Specific to the machine; `amdgpu_code_object` has the enum
          `relocation_types`.
  elf_dynamic_table:
    seq:
      - id: entries
        type: elf_dynamic_entry
        repeat: until
        repeat-until: _.tag == 0 or _io.eof
  elf_dynamic_entry:
    -orig-id: Elf_Dyn
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html
    -webide-representation: '{kind} {value}'
    seq:
      - id: tag
        -orig-id: d_tag
        type:
          switch-on: _root.is_64
          cases:
            false: s4
            true: s8
        doc: See the enum `dynamic_tags`.
      - id: value
        -orig-id: d_un
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
    instances:
      kind:
        value: tag
        enum: dynamic_tags
  elf_word_table:
    seq:
      - id: words
        type: elf_word
        repeat: eos
  elf_word:
    -orig-id: Elf_Word
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: One item of an extended section index table or of a hash table.
    -webide-representation: '{value:dec}'
    seq:
      - id: value
        -orig-id: Elf_Word
        type: u4
  elf_hash_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2012-12-31/ch5.dynamic.html#hash
    seq:
      - id: num_buckets
        -orig-id: nbucket
        type: u4
      - id: num_chains
        -orig-id: nchain
        type: u4
        doc: Equal to the number of dynamic symbols.
  elf_gnu_hash_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: |
      The Bloom filter, the buckets and the chains follow. The last dynamic
      symbol ends the chain of the highest bucket; bit 0 marks a chain's end.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/Object/ELFTypes.h Elf_GnuHash_Impl
    seq:
      - id: num_buckets
        -orig-id: nbuckets
        type: u4
      - id: first_symbol_index
        -orig-id: symndx
        type: u4
        doc: Symbols before this one are not hashed.
      - id: num_bloom_words
        -orig-id: maskwords
        type: u4
        doc: Each is as wide as an address.
      - id: bloom_shift
        -orig-id: shift2
        type: u4
  elf_gnu_hash_table:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: Read only as far as counting the dynamic symbols needs.
    seq:
      - id: header
        type: elf_gnu_hash_header
      - id: bloom_range
        type: >-
          checked_range(_io.pos.as<u8>, header.num_bloom_words,
          _root.len_word.as<u8>, _root.len_file)
      - id: bloom_filter
        -orig-id: filter
        size: bloom_range.size
      - id: buckets_range
        type: >-
          checked_range(_io.pos.as<u8>, header.num_buckets, 4, _root.len_file)
      - id: buckets
        -orig-id: buckets
        type: u4
        repeat: expr
        repeat-expr: header.num_buckets
        doc: The first symbol of each chain; 0 for none.
      - id: last_chain_range
        type: >-
          checked_range(_io.pos.as<u8>, last_bucket - header.first_symbol_index,
          4, _root.len_file)
        if: last_bucket != 0
      - id: earlier_chains
        -orig-id: values
        size: last_chain_range.size
        if: last_bucket != 0
      - id: last_chain
        type: elf_word
        repeat: until
        repeat-until: (_.value & 1) == 1
        if: last_bucket != 0
    instances:
      last_bucket:
        value: '(header.num_buckets != 0 ? buckets.max : 0).as<u4>'
      num_symbols:
        value: >-
          (last_bucket == 0 ? header.first_symbol_index
          : last_bucket + last_chain.size).as<u8>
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
    instances:
      is_found:
        value: >-
          sections.last.section_type == section_type and sections.last.has_body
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
    instances:
      is_found:
        value: >-
          segments.last.segment_type == segment_type
          and segments.last.len_body != 0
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
          (_.kind == segment_types::load and wanted >= _.address
          and wanted - _.address < _.len_body) or _io.eof
    instances:
      ofs_in_segment:
        value: (wanted - segments.last.address).as<u8>
        if: wanted >= segments.last.address
      len_rest:
        value: >-
          (segments.last.kind == segment_types::load
          and wanted >= segments.last.address
          and ofs_in_segment < segments.last.len_body
          ? segments.last.body_range.size - ofs_in_segment : 0).as<u8>
        doc: From the address to the segment's end; 0 when none maps it.
      offset:
        value: >-
          (len_rest == 0 ? 0 : segments.last.body_range.offset + ofs_in_segment)
          .as<s8>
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
    instances:
      is_found:
        value: entries.last.tag == wanted
      value:
        value: entries.last.value.as<u8>
        doc: Of no use unless `is_found`.
  elf_dynamic_symbols:
    doc: |
      The dynamic symbols, found without section headers. Only the hash tables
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
      strtab:
        pos: tags_range.start
        size: tags_range.size
        type: elf_tag_search(dynamic_tags::strtab.to_i)
        valid:
          expr: _.is_found
      strsz:
        pos: tags_range.start
        size: tags_range.size
        type: elf_tag_search(dynamic_tags::strsz.to_i)
        valid:
          expr: _.is_found
      hash:
        pos: tags_range.start
        size: tags_range.size
        type: elf_tag_search(dynamic_tags::hash.to_i)
      gnu_hash:
        pos: tags_range.start
        size: tags_range.size
        type: elf_tag_search(dynamic_tags::gnu_hash.to_i)
        valid:
          expr: _.is_found
        if: not hash.is_found
      hash_search:
        pos: _root.segments_range.start
        size: _root.segments_range.size
        type: 'elf_address_search(hash.is_found ? hash.value : gnu_hash.value)'
        valid:
          expr: _.len_rest >= 8
      hash_header:
        pos: hash_search.offset
        type: elf_hash_header
        if: hash.is_found
      gnu_hash_table:
        pos: hash_search.offset
        type: elf_gnu_hash_table
        if: not hash.is_found
      num_symbols:
        value: >-
          hash.is_found ? hash_header.num_chains.as<u8>
          : gnu_hash_table.num_symbols
      names_search:
        pos: _root.segments_range.start
        size: _root.segments_range.size
        type: elf_address_search(strtab.value)
        valid:
          expr: _.len_rest != 0 and _.len_rest >= strsz.value
      symbols_search:
        pos: _root.segments_range.start
        size: _root.segments_range.size
        type: elf_address_search(symtab.value)
        valid:
          expr: _.len_rest != 0
      symbols_range:
        type: >-
          checked_range(0, num_symbols, _root.len_symbol.as<u8>,
          symbols_search.len_rest)
      symbol_table:
        pos: symbols_search.offset
        size: symbols_range.size
        type: elf_symbol_table(names_search.offset.as<u8>, strsz.value)
  elf_symbol_search:
    instances:
      dynsym:
        pos: _root.sections_range.start
        size: _root.sections_range.size
        type: elf_section_search(section_types::dynsym.to_i.as<u4>)
        if: _root.num_sections != 0
      symtab:
        pos: _root.sections_range.start
        size: _root.sections_range.size
        type: elf_section_search(section_types::symtab.to_i.as<u4>)
        if: _root.num_sections != 0
      symtab_shndx:
        pos: _root.sections_range.start
        size: _root.sections_range.size
        type: elf_section_search(section_types::symtab_shndx.to_i.as<u4>)
        if: _root.num_sections != 0
      dynamic:
        pos: _root.segments_range.start
        size: _root.segments_range.size
        type: elf_segment_search(segment_types::dynamic.to_i.as<u4>)
        if: _root.num_sections == 0 and _root.num_segments != 0
      is_in_section:
        value: _root.num_sections != 0 and (dynsym.is_found or symtab.is_found)
      is_in_segment:
        value: >-
          _root.num_sections == 0 and _root.num_segments != 0
          and dynamic.is_found
      is_found:
        value: is_in_section or is_in_segment
      dynamic_symbols:
        type: elf_dynamic_symbols(dynamic.segments.last.body_range)
        if: is_in_segment
      table:
        value: >-
          is_in_segment ? dynamic_symbols.symbol_table
          : _root.sections[dynsym.is_found ? dynsym.index : symtab.index]
          .body.as<elf_symbol_table>
        if: is_found
        -webide-parse-mode: lazy
      num_symbols:
        value: 'is_found ? table.symbols.size : 0'
      has_extended_indexes:
        value: _root.num_sections != 0 and symtab_shndx.is_found
      extended_indexes:
        value: _root.sections[symtab_shndx.index].body.as<elf_word_table>
        if: has_extended_indexes
        -webide-parse-mode: lazy
        doc: The section of each symbol whose `section_index` is 0xffff.
enums:
  file_types:
    0:
      id: no_type
      -orig-id: ET_NONE
    1:
      id: rel
      -orig-id: ET_REL
    2:
      id: executable
      -orig-id: ET_EXEC
    3:
      id: dynamic
      -orig-id: ET_DYN
    4:
      id: core
      -orig-id: ET_CORE
  machines:
    3:
      id: i386
      -orig-id: EM_386
    21:
      id: ppc64
      -orig-id: EM_PPC64
    62:
      id: x86_64
      -orig-id: EM_X86_64
    183:
      id: aarch64
      -orig-id: EM_AARCH64
    190:
      id: cuda
      -orig-id: EM_CUDA
    224:
      id: amdgpu
      -orig-id: EM_AMDGPU
    243:
      id: riscv
      -orig-id: EM_RISCV
  segment_types:
    0:
      id: unused
      -orig-id: PT_NULL
    1:
      id: load
      -orig-id: PT_LOAD
    2:
      id: dynamic
      -orig-id: PT_DYNAMIC
    3:
      id: interp
      -orig-id: PT_INTERP
    4:
      id: note
      -orig-id: PT_NOTE
    6:
      id: phdr
      -orig-id: PT_PHDR
    7:
      id: tls
      -orig-id: PT_TLS
    0x6474e550:
      id: gnu_eh_frame
      -orig-id: PT_GNU_EH_FRAME
    0x6474e551:
      id: gnu_stack
      -orig-id: PT_GNU_STACK
    0x6474e552:
      id: gnu_relro
      -orig-id: PT_GNU_RELRO
  section_types:
    0:
      id: unused
      -orig-id: SHT_NULL
    1:
      id: progbits
      -orig-id: SHT_PROGBITS
    2:
      id: symtab
      -orig-id: SHT_SYMTAB
    3:
      id: strtab
      -orig-id: SHT_STRTAB
    4:
      id: rela
      -orig-id: SHT_RELA
    5:
      id: hash
      -orig-id: SHT_HASH
    6:
      id: dynamic
      -orig-id: SHT_DYNAMIC
    7:
      id: note
      -orig-id: SHT_NOTE
    8:
      id: nobits
      -orig-id: SHT_NOBITS
    9:
      id: rel
      -orig-id: SHT_REL
    11:
      id: dynsym
      -orig-id: SHT_DYNSYM
    14:
      id: init_array
      -orig-id: SHT_INIT_ARRAY
    15:
      id: fini_array
      -orig-id: SHT_FINI_ARRAY
    17:
      id: group
      -orig-id: SHT_GROUP
    18:
      id: symtab_shndx
      -orig-id: SHT_SYMTAB_SHNDX
    0x6fff4c03:
      id: llvm_addrsig
      -orig-id: SHT_LLVM_ADDRSIG
    0x6fff4c0b:
      id: llvm_offloading
      -orig-id: SHT_LLVM_OFFLOADING
    0x6ffffff6:
      id: gnu_hash
      -orig-id: SHT_GNU_HASH
    0x6ffffffd:
      id: gnu_verdef
      -orig-id: SHT_GNU_verdef
    0x6ffffffe:
      id: gnu_verneed
      -orig-id: SHT_GNU_verneed
    0x6fffffff:
      id: gnu_versym
      -orig-id: SHT_GNU_versym
  symbol_types:
    0:
      id: no_type
      -orig-id: STT_NOTYPE
    1:
      id: data
      -orig-id: STT_OBJECT
    2:
      id: code
      -orig-id: STT_FUNC
    3:
      id: section
      -orig-id: STT_SECTION
    4:
      id: file
      -orig-id: STT_FILE
    5:
      id: common
      -orig-id: STT_COMMON
    10:
      id: amdgpu_hsa_kernel
      -orig-id: STT_AMDGPU_HSA_KERNEL
  dynamic_tags:
    0:
      id: last
      -orig-id: DT_NULL
    1:
      id: needed
      -orig-id: DT_NEEDED
    4:
      id: hash
      -orig-id: DT_HASH
    5:
      id: strtab
      -orig-id: DT_STRTAB
    6:
      id: symtab
      -orig-id: DT_SYMTAB
    7:
      id: rela
      -orig-id: DT_RELA
    8:
      id: relasz
      -orig-id: DT_RELASZ
    9:
      id: relaent
      -orig-id: DT_RELAENT
    10:
      id: strsz
      -orig-id: DT_STRSZ
    11:
      id: syment
      -orig-id: DT_SYMENT
    14:
      id: soname
      -orig-id: DT_SONAME
    15:
      id: rpath
      -orig-id: DT_RPATH
    29:
      id: runpath
      -orig-id: DT_RUNPATH
    30:
      id: flags
      -orig-id: DT_FLAGS
    0x6ffffef5:
      id: gnu_hash
      -orig-id: DT_GNU_HASH
    0x6ffffffb:
      id: flags_1
      -orig-id: DT_FLAGS_1
